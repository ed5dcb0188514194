"""Plain claims made from a library's own readings: true ones, and ones with a word added or exchanged."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator

from organisation_files import Case

from truenib.index.facts.cells import series_of
from truenib.index.language.formatting import write
from truenib.index.language.intervals import name_of
from truenib.index.language.scenario import Scenario
from truenib.index.language.tokens import Kind
from truenib.index.verify.evidence import Evidence

NAMES = [
    "Leeds",
    "Ontario",
    "Asia",
    "Texas",
    "Bavaria",
    "Dublin",
    "Pacific",
    "Eastern",
    "Westgate",
    "Brazil",
    "Auckland",
    "Northfield",
    "Spain",
    "Kenya",
]
NARROWING = """online domestic wholesale retail export recurring overseas cloud hardware rural student weekend premium
corporate refurbished deferred regional seasonal industrial consumer overtime legal mobile""".split()  # noqa: SIM905
THINGS = """rent insurance freight training royalties packaging refunds licences deposits recruitment storage cleaning
postage audit commissions sponsorship downloads visitors complaints inspections apprentices""".split()  # noqa: SIM905
VERBS = ["was", "was", "came to", "reached", "totalled", "stood at", "were"]


def look_alikes(readings: list[Evidence], count: int, chance: random.Random) -> Iterator[tuple[Case, Evidence]]:
    usable = [e for e in readings if e.reading.value > 0 and not (e.reading.key.is_change or e.reading.key.is_record)]
    known = " ".join({evidence.hit.passage.text.lower() for evidence in readings})
    prose, cells = ([e for e in usable if bool(e.reading.span) is is_prose] for is_prose in (True, False))
    for source, make, most in ((prose, _from_sentence, count // 2), (cells, _from_cell, count)):
        for evidence in chance.sample(source, min(most, len(source))):
            new = {
                kind: chance.choice([w for w in words if w.lower() not in known] or ["Oslo"])
                for kind, words in _WORDS.items()
            }
            change = chance.choice(["", "", "", "name", "narrowing", "thing", "drop"])
            if made := make(evidence, change, new.get(change, ""), chance):
                before, figure, after = made
                yield Case("absent" if change else "stated", before, figure, after, figure if change else ""), evidence


_WORDS = {"name": NAMES, "narrowing": NARROWING, "thing": THINGS}


def _from_cell(evidence: Evidence, change: str, word: str, chance: random.Random) -> tuple[str, str, str] | None:
    reading, key = evidence.reading, evidence.reading.key
    labels = [re.sub(r"\b(?:percent|number)\b|%", "", label).strip() for label in series_of(reading)]
    labels = [label for label in labels if label and not (label in ("total", "all", "group") and chance.random() < 0.7)]
    if not labels or len(" ".join(labels)) > 60 or change == "drop":  # the rest may well tell which cell is meant
        return None
    if change == "thing":
        labels[-1 if len(reading.rows) > 1 else 0] = word
    labels = list(dict.fromkeys(labels[::-1] if chance.random() < 0.5 else labels))
    name = chance.choice([" ", " for ", " in "]).join(labels)
    name = (
        f"{word} {name}"
        if change == "narrowing"
        else chance.choice([f"{name} in {word}", f"{word} {name}"])
        if change == "name"
        else name
    )
    name += "" if key.scenario is Scenario.ACTUAL else f" {next(iter(key.scenario)).name.lower()}"
    when = name_of(key.intervals[0], key.calendar) if key.intervals else ""
    figure, verb = write(evidence.figure), chance.choice(VERBS)
    forms = [
        (f"{name} in {when} {verb} ", "."),
        (f"In {when}, {name} {verb} ", "."),
        (f"{name} {verb} ", f" in {when}."),
        (f"# Report, {when}\n\n{name.capitalize()} {verb} ", "."),
    ]
    before, after = chance.choice(forms) if when else (f"{name} {verb} ", ".")
    return before[0].upper() + before[1:], figure, after


def _from_sentence(evidence: Evidence, change: str, word: str, chance: random.Random) -> tuple[str, str, str] | None:
    statement, text, key = evidence.statement, evidence.hit.passage.text, evidence.reading.key
    start, end = evidence.reading.span
    nouns = [
        t
        for t in statement.tokens
        if t.kind in (Kind.CONTENT, Kind.MEASURE) and t.end <= start and statement.phrase.intersection(t.terms)
    ]
    names = [token for token in nouns if token.start and text[token.start].isupper()]
    if not nouns or len(text) > 250 or (change == "drop" and (len(nouns) < 2 or not names)):
        return None
    target = (
        chance.choice(names) if names and change in ("name", "drop") else nouns[-1] if change == "thing" else nouns[0]
    )
    kept = (
        ""
        if change in ("thing", "drop") or target in names
        else f" {text[target.start].lower()}{text[target.start + 1 : target.end]}"
    )
    lead = text[: target.start] + word + kept + text[target.end : start] if change else text[:start]
    lead = re.sub(r"\b(?:in|to|for|at|of) +(?= (?:was|were|is|rose|fell))", "", lead) if change == "drop" else lead
    title = f"# Report, {name_of(key.issued, key.calendar)}\n\n" if key.issued else ""
    rest = text[end:] if chance.random() < 0.5 else re.split(r"[,;]| and ", text[end:])[0].rstrip(".") + "."
    return title + lead[:1].upper() + lead[1:], text[start:end], rest
