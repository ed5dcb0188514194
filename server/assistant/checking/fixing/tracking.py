"""Replaces a stretch of a Word paragraph as Word does when it tracks changes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count

from docx.oxml.ns import qn
from lxml import etree
from lxml.etree import _Element

from truenib.server.assistant.checking.fixing.edits import Unchangeable
from truenib.server.assistant.checking.fixing.word_text import RUN, RUN_PROPERTIES, TEXT, contents_of, text_in

AUTHOR = "truenib"
_ID = qn("w:id")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_INSERTED = (qn("w:ins"), qn("w:moveTo"))
_FIELD_MARK, _FIELD_CODE = qn("w:fldChar"), qn("w:instrText")


class Tracker:
    def __init__(self, parts: Iterable[_Element]) -> None:
        used = (element.get(_ID, "") for part in parts for element in part.iter(etree.Element))
        self._ids = count(1 + max((int(one) for one in used if one.isdecimal()), default=0))
        self._date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def replace(self, paragraph: _Element, start: int, end: int, text: str) -> None:
        """Footnote marks, bookmarks and pictures inside the stretch stay."""
        runs = []
        for content, first, last in list(_covered(paragraph, start, end)):
            _refuse_if_generated(paragraph, content)
            runs.append(self._own_run(content, first, last))
        properties = runs[0].find(RUN_PROPERTIES)
        for run in runs:
            run.addprevious(deletion := self._change("w:del"))
            deletion.append(run)
            for content in run.iter(TEXT):
                content.tag = qn("w:delText")
        if text:
            self._insert_after(deletion, text, properties)

    def _insert_after(self, deletion: _Element, text: str, properties: _Element | None) -> None:
        insertion = self._change("w:ins")
        run = etree.SubElement(insertion, RUN)
        if properties is not None:
            run.append(copy := deepcopy(properties))
            etree.strip_elements(copy, qn("w:rPrChange"))
        etree.SubElement(run, TEXT, {_SPACE: "preserve"}).text = text
        outer = deletion.getparent()
        if outer.tag not in _INSERTED:
            deletion.addnext(insertion)
            return
        # Insertions do not nest, so somebody else's is split around this one.
        outer.addnext(insertion)
        if rest := list(deletion.itersiblings()):
            insertion.addnext(second := outer.makeelement(outer.tag, {**outer.attrib, _ID: str(next(self._ids))}))
            second.extend(rest)

    def _own_run(self, content: _Element, first: int, last: int) -> _Element:
        """Splits a run until these characters of one of its children have a run to themselves."""
        if content.tag == TEXT:
            whole = content.text
            content.set(_SPACE, "preserve")
            for rest, add in ((whole[:first], content.addprevious), (whole[last:], content.addnext)):
                if rest:
                    add(piece := deepcopy(content))
                    piece.text = rest
            content.text = whole[first:last]
        run = content.getparent()
        earlier = [one for one in content.itersiblings(preceding=True) if one.tag != RUN_PROPERTIES][::-1]
        for others, add in ((earlier, run.addprevious), (list(content.itersiblings()), run.addnext)):
            if others:
                add(part := run.makeelement(RUN, run.attrib))
                part.extend([*map(deepcopy, run.findall(RUN_PROPERTIES)), *others])
                for change in part.iterfind(f"{RUN_PROPERTIES}/{qn('w:rPrChange')}"):
                    change.set(_ID, str(next(self._ids)))
        return run

    def _change(self, tag: str) -> _Element:
        return etree.Element(qn(tag), {_ID: str(next(self._ids)), qn("w:author"): AUTHOR, qn("w:date"): self._date})


def is_uniform(paragraph: _Element, start: int, end: int) -> bool:
    """Whether a stretch has one formatting throughout."""
    runs = (content.getparent() for content, _, _ in _covered(paragraph, start, end))
    return len({tuple(map(etree.tostring, run.iterfind(f"{RUN_PROPERTIES}/*"))) for run in runs}) == 1


def _covered(paragraph: _Element, start: int, end: int) -> Iterator[tuple[_Element, int, int]]:
    """Each child of a run that a stretch touches, and which of its characters."""
    offset = 0
    for content in contents_of(paragraph):
        length = len(text_in(content))
        if offset < end and start < offset + length:
            yield content, max(start - offset, 0), min(end - offset, length)
        offset += length


def _refuse_if_generated(paragraph: _Element, content: _Element) -> None:
    """Word would write the old value back over the change."""
    codes = [field.get(qn("w:instr"), "") for field in content.iterancestors(qn("w:fldSimple"))]
    open_fields: list[str] = []
    for element in paragraph.iter(_FIELD_MARK, _FIELD_CODE, content.tag):
        if element is content:
            break
        if element.get(qn("w:fldCharType")) == "begin":
            open_fields.append("")
        elif open_fields and element.get(qn("w:fldCharType")) == "end":
            open_fields.pop()
        elif open_fields and element.tag == _FIELD_CODE:
            open_fields[-1] += element.text or ""
    if any(not code.lstrip().upper().startswith("HYPERLINK") for code in [*codes, *open_fields]):
        raise Unchangeable("it is the result of a field; update the field in Word")
    controls = content.iterancestors(qn("w:sdt"))
    if any(control.find(f"{qn('w:sdtPr')}/{qn('w:dataBinding')}") is not None for control in controls):
        raise Unchangeable("it is in a content control that Word fills from the document's data")
