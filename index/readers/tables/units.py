"""Notes that give a scale or a currency: "(in millions, except per share data)", "£m", "$'000"."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from truenib.index.language.currencies import CODES, CURRENCY, CURRENCY_NAMES, SIGNS
from truenib.index.language.lists import any_of
from truenib.index.language.periods import MONTH
from truenib.index.readers.tables.values import FOOTNOTE, SCALES

_LONG = r"(?i:thousand|million|billion|trillion|lakh|crore)"
_SHORT = r"(?i:bn|mln|mio|mil|mm|mn|[kmb])"
_ZEROS = r"(?:['’]{0,2}000['’]?s?|[x×]\s?1[,. ]?000)"
_SIGN = rf"(?:{CURRENCY}|\bR(?=\s?['’]?000|\s?m\b|\s(?:[mb]illion|thousand))|(?<=_)(?i:{any_of(CODES)})(?![a-z]))"
_SCALE = re.compile(
    rf"""(?:(?<![\d.,])|(?<=[a-z][.,]))(?:
        (?i:\bin\s)(?:(?:{CURRENCY})\s?)?(?P<a>{_LONG})(?i:s)?\b
      | (?:{_SIGN}|\(|^|,\s|_)\s?(?P<b>{_LONG})(?i:s)?(?![a-z])
      | \b(?P<c>{_LONG})(?i:s\sof\s(?:\S+\s){{0,2}}(?:{any_of(CURRENCY_NAMES)}|rand|euros|pounds|dollars|shares))
      | {_SIGN}[\s_]?['’]?(?P<d>{_SHORT})\b
      | (?:\(|(?i:\bin\s))(?P<e>bn|mn|mln|MM|M|K)(?=\)|$)
      | (?:\(|^)(?P<h>k)(?=\)|$|\s[a-z]+\))
      | (?:\b|\()(?P<f>{_SHORT}|T(?=[A-Z]{{3}}|€))\s?(?:{CURRENCY})(?![\w])
      | (?:{_SIGN}|\(|^|(?i:\bin\s)|\s(?=['’]|000s))[\s_]?(?P<g>{_ZEROS})(?!\d|,\d|/)
    )""",
    re.VERBOSE,
)
_SHARE_SCALE = re.compile(
    rf"(?<!dollars and )(?<!amounts and )(?<!\$ and )(?<!per )"
    r"\bshares?(?: (?:amounts|data|counts?))?,? (?:which )?(?:are )?"
    rf"(?:\w+ed )?in ({_LONG})s|"
    rf"({_LONG})s of shares",
    re.IGNORECASE,
)
_EXCEPT_SHARES = re.compile(
    r"except.{0,150}(?<!per )(?<!per-)(?<!per common )\b(?:share|unit|stock)s?\b", re.IGNORECASE
)
_CURRENCY_NAMES = CURRENCY_NAMES | {code.lower(): code for code in ("USD", "EUR", "GBP")}
_NAME = any_of(_CURRENCY_NAMES)
_CURRENCY = re.compile(
    rf"(?:(?<![A-Za-z])|(?<=\b[kKmMT])(?=[A-Z]{{3}}|[€£$]))(?:(?P<name>(?i:{_NAME}))(?i:s)?(?![A-Za-z])|"
    rf"(?P<sign>{_SIGN})(?! ?\.?[1-9]| ?0\.)(?![A-Z]{{3}}))"
)
_NOTE_WORDS = re.compile(
    rf"except.*|(?:\b(?:{_SHORT}|T) ?)?{_SIGN}(?:{_SHORT}\b)?|"
    rf"(?:\d{{4}} )?(?:constant|current) (?=dollars)|\d{{4}}(?= dollars)|"
    rf"{_ZEROS}|\b(?:{_LONG}s?|{_SHORT}|{_NAME}s?|u\.?s|in|of|and|all|are|"
    r"amounts?|figures|shares?|stated|expressed|tabular|unaudited|unless|otherwise|noted|indicated)\b|[\W_]",
    re.IGNORECASE,
)
_IN_A_CURRENCY = re.compile(
    rf"[_ ](?i:usd|eur|gbp)(?:_\w+)?$|_{_SIGN}(?:_\w+)?$|\b(?:in|are) {_SIGN}(?!\s?[1-9])|{_SIGN} ?{_ZEROS}(?!\d|,\d)|"
    rf"{_SIGN}/\w|{_LONG}s of (?:\S+ ){{0,2}}{_NAME}s?$"
)
UNIT_HEADING = re.compile(r"units?(?: of measure(?:ment)?)?|uom|currency|ccy", re.IGNORECASE)
_BRACKETED = re.compile(r"\([^()]*\)")
_TRAILING_NOTE = re.compile(
    rf"(?: - USD \(\$\).*|(?:,? (?:\$|shares)? ?in {_LONG}s)+|"
    rf"(?:,| in)?(?<!\|) {_SIGN} ?(?:{_LONG}s?|{_SHORT}|{_ZEROS}|shares)?|,? (?=['’]|000s){_ZEROS})$"
)
_CLUTTER = re.compile(
    rf"(?<=\S)(?:\s?{FOOTNOTE})+(?=\s|$)|^{FOOTNOTE}$|\(?\b(?i:(?:un)?audited)\b\)?|"
    r"^.*\[(?:Abstract|Line Items|Roll Forward)\]$"
)
_RUN_TOGETHER = re.compile(rf"(?<=[a-z])(?=[A-Z])(?=(?i:{MONTH})\b)|(?<=\d,)(?=(?:19|20)\d\d\b)")


@dataclass(frozen=True, slots=True)
class Units:
    scale: float | None = None
    currency: str = ""
    share_scale: float | None = None  # where the note treats share counts apart
    has_exceptions: bool = False

    def over(self, wider: Units) -> Units:
        """These units, with what they leave open taken from a note of wider scope."""
        scaled = self if self.scale else wider
        share_scale = self.share_scale or scaled.share_scale
        return Units(scaled.scale, self.currency or wider.currency, share_scale, scaled.has_exceptions)


NO_UNITS = Units()


@lru_cache(maxsize=4096)
def units_in(text: str) -> Units:
    shares = _SHARE_SCALE.search(text)
    share_scale = SCALES[(shares[1] or shares[2]).lower()] if shares else 1.0 if _EXCEPT_SHARES.search(text) else None
    found = _SCALE.search(_SHARE_SCALE.sub("", text))
    scale = SCALES.get(found[found.lastgroup].lower(), 1e3) if found and found.lastgroup else None
    units = Units(scale, _currency_in(text), share_scale, "except" in text.lower())
    return NO_UNITS if units == NO_UNITS else units


def units_in_prose(text: str) -> Units:
    """In a sentence, only "in millions" or a note in brackets speaks of the table: "tonnes per £m" does not."""
    return units_in(text if re.search(rf"(?i:\bin) (?:\S+ )?{_LONG}s", text) else " ".join(_BRACKETED.findall(text)))


def _currency_in(text: str) -> str:
    """A currency counts in a note only: "Sales in Europe" and "Dollar General" name none."""
    notes = [text] if is_note(text) else [*_BRACKETED.findall(text), *_TRAILING_NOTE.findall(text)]
    notes += [clause for clause in re.split(r"[,;] |\. | [-–—] ", text) if is_note(clause)]
    notes += _IN_A_CURRENCY.findall(text)
    for note in notes:
        if found := _CURRENCY.search(note):
            return _CURRENCY_NAMES[found["name"].lower()] if found["name"] else _code(found["sign"])
    return ""


def _code(sign: str) -> str:
    return SIGNS.get(sign, sign.upper())


@lru_cache(maxsize=4096)
def is_note(text: str) -> bool:
    """Says what the units are, and nothing else."""
    return bool(_SCALE.search(text) or _CURRENCY.search(text)) and not _NOTE_WORDS.sub("", text)


@lru_cache(maxsize=4096)
def wording(text: str) -> str:
    """A label or a heading without its unit notes and footnote marks."""
    if is_note(text) and len(text) > 1:
        return ""
    text = _BRACKETED.sub(lambda note: "" if is_note(note[0]) else note[0], _TRAILING_NOTE.sub("", text))
    return " ".join(_RUN_TOGETHER.sub(" ", _CLUTTER.sub("", text)).split()).strip(" :")
