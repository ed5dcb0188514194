"""The signs and codes of currencies, in prose and in tables."""

from __future__ import annotations

import re

# A currency's usual sign comes first.
SIGNS = {
    "$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW", "US$": "USD", "U.S.$": "USD",
    "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "HK$": "HKD", "S$": "SGD", "R$": "BRL", "NZ$": "NZD",
    "NT$": "TWD", "MX$": "MXN", "RMB": "CNY", "CN¥": "CNY", "Rs": "INR", "Rs.": "INR",
}  # fmt: skip
CODES = (*dict.fromkeys(SIGNS.values()), "CHF", "SEK", "NOK", "DKK", "PLN", "ZAR", "AED", "ILS", "COP", "PEN")
CURRENCIES = SIGNS | {code: code for code in CODES}
CURRENCY = "(?-i:" + "|".join(map(re.escape, sorted(CURRENCIES, key=len, reverse=True))) + ")"
