"""EDGAR's companyfacts JSON as plain sentences, each cited to the filing that reports it."""

from __future__ import annotations

import json
import math
import re
from functools import cache, lru_cache
from urllib.parse import quote

from truenib.index.document import Passage, SourceError
from truenib.index.edgar.companies import readable_name
from truenib.index.edgar.fiscal import FiscalCalendar, PeriodName
from truenib.index.edgar.values import Reported, current_values, precision, reported_values
from truenib.index.facts.reading import Reading
from truenib.index.language.figure import is_currency
from truenib.index.readers.blocks import Content
from truenib.index.readers.tables.values import with_unit

_ARCHIVE = "https://www.sec.gov/Archives/edgar/data"
_FULLER_NAMES = {
    "earnings per share": "diluted earnings per share",
    "assets": "total assets",
    "liabilities": "total liabilities",
    "research and development": "research and development expense",
    "selling general and administrative": "selling, general and administrative expense",
    "general and administrative": "general and administrative expense",
    "sales and marketing": "sales and marketing expense",
}
_AS_LOSS = {
    "net income": "net loss",
    "operating income": "operating loss",
    "pre-tax income": "pre-tax loss",
    "diluted earnings per share": "diluted loss per share",
    "basic earnings per share": "basic loss per share",
}
_PLURAL_SUBJECT = re.compile(r"[^,(]*?[^su]s(?:$|,| \(| (?:per|of|for|to|from|paid)\b)")
_LONGEST_LABEL = 220


def read_companyfacts(data: bytes) -> Content:
    filed = json.loads(data)
    if not isinstance(filed, dict) or not {"cik", "entityName", "facts"} <= filed.keys():
        raise SourceError("it is JSON, but not an SEC companyfacts file")
    company, cik = readable_name(filed["entityName"])[:100], int(filed["cik"])
    copies = list(reported_values(filed["facts"]))
    if not copies:
        raise SourceError("it holds no figures from an annual or quarterly report")
    labels = {name: about.get("label") for concepts in filed["facts"].values() for name, about in concepts.items()}
    name_period = cache(FiscalCalendar(copies).name)
    values = sorted(
        current_values(copies), key=lambda value: (value.measure is None, -value.end.toordinal(), -value.days)
    )
    passages = tuple(
        _passage(value, _label(value, labels[value.concept]), name_period(value.start, value.end), company, cik)
        for value in values
    )
    latest = max(copy.filing.filed for copy in copies)
    return Content([], f"{company} SEC filings", latest, company, passages=passages)


def _passage(value: Reported, label: str, period: PeriodName, company: str, cik: int) -> Passage:
    currency, per, _ = value.unit.partition("/")
    is_rate = (
        value.unit == "pure" and bool(re.search("Rate|Percent", value.concept)) and "Exchange" not in value.concept
    )
    unit = currency if is_currency(currency) else "%" if is_rate else "shares" if value.unit == "shares" else ""

    def sized(number: float) -> tuple[float, float]:
        number = round(number * 100, 6) if is_rate else number
        return number, min(precision(number), 0.01 if per else 1 if is_rate or not unit else 1e6)

    number, step = sized(value.value)
    first = None if value.restated_from is None else sized(value.restated_from)
    loss = number < 0 and label in _AS_LOSS
    subject = _AS_LOSS[label] if loss else label
    verb = "were" if _PLURAL_SUBJECT.match(subject) else "was"
    text = f"{company}'s {subject} {period.phrase} {verb} {_written(abs(number) if loss else number, step, unit)}"
    if value.derived:
        text += ", derived from the year-to-date totals"
    elif first:
        text += ", as restated"
    reading = Reading(
        number,
        step,
        unit,
        rows=(label,),
        columns=(period.short,),
        start=value.start.isoformat() if value.start else None,
        end=value.end.isoformat(),
        concept=value.concept,
        restated_from=first[0] if first else None,
    )
    accession = quote(value.filing.accession, safe="")
    return Passage(
        f"{text}.",
        readings=(reading,),
        uri=f"{_ARCHIVE}/{cik}/{accession.replace('-', '')}/{accession}-index.htm",
        title=f"{company} Form {value.filing.form}",
        date=value.filing.filed,
    )


def _written(number: float, step: float, unit: str) -> str:
    """In millions where that loses no digit: "$383,285 million", "$836.097 million", "$4,360,058"."""
    scale, word = (1e6, " million") if abs(number) >= 1e6 and step >= 1e3 else (1.0, "")
    decimals = max(0, round(math.log10(scale / step)))
    return with_unit(f"{abs(number) / scale:,.{decimals}f}{word}", unit, number < 0)


def _label(value: Reported, given: str | None) -> str:
    if value.measure:
        return _FULLER_NAMES.get(value.measure.name, value.measure.name)
    return _plain_words(given or re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])", " ", value.concept))


@lru_cache(maxsize=4096)
def _plain_words(label: str) -> str:
    label = re.sub(r" \(Deprecated [^)]*\)", "", label)
    return re.sub(r"\b[A-Z][a-z]+", lambda word: word[0].lower(), label)[:_LONGEST_LABEL]
