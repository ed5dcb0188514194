"""What the text around a table says about it: its title, its period and its scale."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from truenib.index.language.periods import find_periods
from truenib.index.language.sentences import sentence_at
from truenib.index.readers.blocks import Block, Paragraph, Table
from truenib.index.readers.tables.scale_evidence import ScaleEvidence
from truenib.index.readers.tables.units import Units, is_note, units_in, units_in_prose, wording
from truenib.index.readers.tables.values import is_period
from truenib.index.readers.wrapping import looks_like_heading

_LINES_ABOVE = 5
_LONGEST_TITLE = 90
_LINES_TO_A_HEADING = 12
_INTRODUCTION = re.compile(
    r"(?:The following(?: tables?)?|The tables? below|This table) (?:sets? (?:forth|out)|\w+) (?P<after>.+)|"
    r"(?P<before>.+?) (?:(?:is|are|was|were)(?: \w+ed)? as follows|"
    r"(?:is |are )?(?:consist|compris)\w* (?:of )?the following)"
)
_SUBJECT_END = re.compile(r"[,.;(] | \(|\.$| (?:as of|at|during|for (?:the|each|fiscal|\d+)|in (?:fiscal|\d+))\b")
_BEFORE_A_DATE = re.compile(r"\b(?:as of|as at|at) $", re.IGNORECASE)
_POINTS_TO_TABLE = re.compile(r":$|\b(?:tables?|follow(?:s|ing)|below)\b", re.IGNORECASE)
_RUNNING_HEAD = re.compile(r"notes to .*statements|table of contents", re.IGNORECASE)
_NO_TITLE = re.compile(r"^[•·▪*–-]|[$€£₹] ?[1-9]|\d ?%|\d,\d{3}|^\d{1,3} [a-z]")
_FOR_ALL_TABLES = re.compile(r"\btabular|\bin (?:the |all )?tables|\ball (?:\w+ )?(?:amounts|figures)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Context:
    title: str = ""
    introduction: str = ""  # "The following table shows net sales by category:"
    period: str = ""
    units: Units = Units()  # noqa: RUF009 (frozen)
    captions: tuple[str, ...] = ()  # every title line above, nearest last

    def captions_over(self, has_years: bool) -> tuple[str, ...]:
        """With the introduction's period, unless the columns have their own."""
        is_said = has_years or any(self.period in caption for caption in self.captions) or not self.period
        return self.captions if is_said else (*self.captions, self.period)


def contexts_of(blocks: list[Block]) -> dict[int, Context]:
    """By the position of each table. A scale that no note gives is worked out from the rest of the document."""
    tables = {number: block for number, block in enumerate(blocks) if isinstance(block, Table)}
    if not tables:
        return {}
    own = {number: _context_at(blocks, number) for number in tables}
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
            if number - 1 in tables and not block.stands_alone:
                context = replace(own[number - 1], period="")
            units = context.units.over(otherwise)
            contexts[number] = replace(context, units=replace(units, scale=evidence.scale_of(block) or units.scale))
    return contexts


def sole_period(text: str) -> str:
    """The words for the one period that a title or an introduction names, if it has a year."""
    mentions = find_periods(text)
    dated = [mention for mention in mentions if mention.period.year]
    if len(dated) != 1 or any(mention.period.is_relative for mention in mentions) or mentions[0] is not dated[0]:
        return ""
    before = _BEFORE_A_DATE.search(text, 0, dated[0].start)
    return text[before.start() if before else dated[0].start : dated[0].end]


def _context_at(blocks: list[Block], number: int) -> Context:
    table = blocks[number]
    above = blocks[max(0, number - _LINES_TO_A_HEADING) : number]
    if isinstance(table, Table) and table.stands_alone and table.rows and (page := table.rows[0].page):
        # On a slide, only its title and its notes of units speak of a table.
        near = (block for block in blocks[number + 1 : number + _LINES_ABOVE] if isinstance(block, Paragraph))
        lines = [block for block in [*above, *near] if isinstance(block, Paragraph) and block.page == page]
        above = [Paragraph(table.name, heading=True), *(line for line in lines if _is_short_note(line.text))]
        if isinstance(last := blocks[number - 1], Paragraph) and last.page == page and not last.heading:
            above.append(last)
    context = _context(above[-_LINES_ABOVE:])
    introduced = _subject_of(context.introduction)
    if not introduced and _introduces(above, context.introduction):
        introduced = context.introduction
    captions = [*_titles(above), introduced]
    return replace(context, captions=tuple(filter(None, captions)))


def _is_short_note(text: str) -> bool:
    return is_note(text) or (is_period(text) and len(text) <= _LONGEST_TITLE)


def _introduces(above: list[Block], sentence: str) -> bool:
    """ "Headcount by site:" does."""
    last = above[-1] if above else None
    return isinstance(last, Paragraph) and last.text.endswith(":") and len(sentence) <= _LONGEST_TITLE


def _titles(above: list[Block]) -> list[str]:
    """The headings that the table stands under, and the short lines straight above it."""
    titles: list[str] = []
    adjoining, under_heading = True, False
    for block in reversed(above):
        if isinstance(block, Table) or block.cell or (under_heading and not block.heading):
            break
        brief = len(block.text) <= _LONGEST_TITLE and not block.text.endswith((".", ":"))
        adjoining &= brief and not _NO_TITLE.search(block.text)
        under_heading |= block.heading
        if (adjoining or block.heading) and not _RUNNING_HEAD.search(block.text):
            titles.insert(0, wording(block.text))
    return titles


def _context(above: list[Block]) -> Context:
    title = introduction = period = ""
    units, under_heading = Units(), False
    for block in reversed(above):
        if isinstance(block, Table):
            break
        start, end = sentence_at(block.text, len(block.text))
        last = block.text[start:end]
        brief = len(block.text) <= _LONGEST_TITLE and not block.text.endswith((".", ":"))
        names_it = block.heading or (brief and looks_like_heading(wording(block.text)))
        if block.heading or brief or is_note(block.text):
            units = units.over(units_in(block.text))
            if block.heading or not under_heading:  # "Prepared on 14 July", further up, dates no table
                period = period or sole_period(block.text)
            under_heading |= block.heading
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
            introduction = wording(last)
            period = period or (sole_period(last) if _POINTS_TO_TABLE.search(last) else "")
            units = units.over(units_in_prose(last)).over(Units(units_in_prose(block.text).scale))
    return Context(title or _subject_of(introduction), introduction, period, units)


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
