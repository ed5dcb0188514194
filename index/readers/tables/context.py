"""What the text around a table says about it: its title, its period and its scale."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from truenib.index.language.periods import MONTH
from truenib.index.language.sentences import sentence_at
from truenib.index.readers.blocks import Block, Paragraph, Table
from truenib.index.readers.tables.scale_evidence import ScaleEvidence
from truenib.index.readers.tables.units import Units, is_note, units_in, units_in_prose, wording
from truenib.index.readers.tables.values import is_period
from truenib.index.readers.wrapping import looks_like_heading

_LINES_ABOVE = 5
_LONGEST_TITLE = 90
_DATE = rf"(?:{MONTH}\.? \d{{1,2}}, ?|\d{{1,2}} {MONTH} )(?:19|20)\d\d"
_PERIOD = re.compile(
    rf"(?:(?:\w+[ -](?:months?|weeks?)(?: period)?|(?:fiscal )?year|quarter) ended |as (?:of|at) |at ){_DATE}|"
    r"(?:(?:\w+ quarter(?: of)?|q[1-4]) )?(?:fiscal (?:year )?|fy ?)(?:19|20)\d\d|q[1-4] (?:19|20)\d\d",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(
    r"(?:The following(?: tables?)?|The tables? below|This table) (?:sets? (?:forth|out)|\w+) (?P<after>.+)|"
    r"(?P<before>.+?) (?:(?:is|are|was|were)(?: \w+ed)? as follows|"
    r"(?:is |are )?(?:consist|compris)\w* (?:of )?the following)"
)
_SUBJECT_END = re.compile(r"[,.;(] | \(|\.$| (?:as of|at|during|for (?:the|each|fiscal|\d+)|in (?:fiscal|\d+))\b")
_RUNNING_HEAD = re.compile(r"notes to .*statements|table of contents", re.IGNORECASE)
_YEARS = re.compile(r"\b(?:19|20)\d\d\b")
_FOR_ALL_TABLES = re.compile(r"\btabular|\bin (?:the |all )?tables|\ball (?:\w+ )?(?:amounts|figures)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Context:
    title: str = ""
    introduction: str = ""  # "The following table shows net sales by category:"
    period: str = ""
    units: Units = Units()  # noqa: RUF009 (frozen)
    captions: tuple[str, ...] = ()  # every title line above, nearest last


def contexts_of(blocks: list[Block]) -> dict[int, Context]:
    """By the position of each table. A scale that no note gives is worked out from the rest of the document."""
    tables = {number: block for number, block in enumerate(blocks) if isinstance(block, Table)}
    if not tables:
        return {}
    own = {number: _context(blocks[max(0, number - _LINES_ABOVE) : number]) for number in tables}
    stated = {number: _inner_scale(table) or own[number].units.scale for number, table in tables.items()}
    evidence = ScaleEvidence(blocks, stated)
    # Where tables usually state a scale, one that does not may rely on a note that was not understood.
    otherwise = Units(None if sum(map(bool, stated.values())) >= 3 else 1.0)
    contexts = {}
    for number, block in enumerate(blocks):
        if isinstance(block, Paragraph):
            if _FOR_ALL_TABLES.search(block.text) and units_in_prose(block.text).scale:
                otherwise = units_in_prose(block.text)
        elif stated[number]:
            contexts[number] = replace(own[number], units=own[number].units.over(otherwise))
        else:
            context = own[number]
            # After "The following tables show", the second shares the first one's introduction.
            if number - 1 in tables and not any(row.reference for row in block.rows[:9]):
                context = own[number - 1]
                captions = tuple(caption for caption in context.captions if caption != context.period)
                context = replace(context, period="", captions=captions)
            units = context.units.over(otherwise)
            contexts[number] = replace(context, units=replace(units, scale=evidence.scale_of(block) or units.scale))
    return contexts


def sole_period(text: str) -> str:
    periods = _PERIOD.findall(text)
    return periods[0] if len(periods) == 1 and len(_YEARS.findall(text)) <= 1 else ""


def _context(above: list[Block]) -> Context:
    title = introduction = period = ""
    units = Units()
    lines: list[str] = []
    for block in reversed(above):
        if isinstance(block, Table):
            break
        start, end = sentence_at(block.text, len(block.text))
        last = block.text[start:end]
        brief = len(block.text) <= _LONGEST_TITLE and not block.text.endswith((".", ":"))
        names_it = block.heading or (brief and looks_like_heading(wording(block.text)))
        if block.heading or brief or is_note(block.text):
            units, period = units.over(units_in(block.text)), period or sole_period(block.text)
            if not block.cell and not _RUNNING_HEAD.search(block.text):
                lines.insert(0, wording(block.text))
            if (
                names_it
                and not title
                and not _RUNNING_HEAD.search(block.text)
                and re.search(r"[^\W\d]{3}", wording(block.text))
                and not is_period(block.text)
            ):
                title = wording(block.text)[:_LONGEST_TITLE]
        elif introduction or title:
            break
        else:
            introduction, period = wording(last), period or sole_period(last)
            units = units.over(units_in_prose(last)).over(Units(units_in_prose(block.text).scale))
    captions = [*lines, _subject_of(introduction), "" if any(period in line for line in lines) else period]
    return Context(title or _subject_of(introduction), introduction, period, units, tuple(filter(None, captions)))


def _subject_of(introduction: str) -> str:
    found = _INTRODUCTION.match(introduction)
    subject = _SUBJECT_END.split(found["after"] or found["before"])[0].strip(" ,") if found else ""
    subject = re.sub(
        r"^(?:(?:the|our|a|an|summary|breakdown|components|details|of|company['’]s) )+", "", subject, flags=re.I
    )
    return subject[:1].upper() + subject[1:] if len(subject) <= _LONGEST_TITLE else ""


def _inner_scale(table: Table) -> float | None:
    texts: Iterable[str] = (cell.text for row in table.rows[:10] for cell in row.cells)
    return next((scale for text in texts if (scale := units_in(text.strip()).scale)), None)
