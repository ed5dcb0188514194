"""The text of a DOCX, with the run of each character."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from lxml import etree
from lxml.etree import _Element

from truenib.index.readers.limits import office_package

PARAGRAPH, RUN, TEXT, RUN_PROPERTIES = map(qn, ("w:p", "w:r", "w:t", "w:rPr"))
_COMPATIBILITY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_FALLBACK, _CHOICE = f"{_COMPATIBILITY}Fallback", f"{_COMPATIBILITY}Choice"
_DELETED = (qn("w:del"), qn("w:moveFrom"))
_CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
_MARGINS = (RELATIONSHIP_TYPE.HEADER, RELATIONSHIP_TYPE.FOOTER)
_NOTE_MARK = re.compile(r"[\s\d,()*]+")


@dataclass(slots=True)
class WordParagraph:
    start: int  # in the document's text
    text: str
    # Word keeps a text box twice, and the same page header for each section. They are read once, and changed together.
    copies: list[_Element] = field(default_factory=list)


class WordText:
    def __init__(self, data: bytes) -> None:
        main = docx.Document(office_package(data)).part
        links = [link for link in main.rels.values() if not link.is_external]
        body = [main, *(link.target_part for link in links if link.reltype in _NOTES)]
        margins = [link.target_part for link in links if link.reltype in _MARGINS]
        package, parser = zipfile.ZipFile(office_package(data)), etree.XMLParser(resolve_entities=False)
        self.parts: dict[str, _Element] = {}  # by their names in the package
        self.paragraphs: list[WordParagraph] = []
        in_margins: dict[str, WordParagraph] = {}
        start = 0
        for part in dict.fromkeys([*body, *margins]):
            name = part.partname.membername
            self.parts[name] = etree.fromstring(package.read(name), parser)
            for element in self.parts[name].iter(PARAGRAPH):
                if next(element.iterancestors(_FALLBACK, *_DELETED), None) is not None:
                    continue
                paragraph = fresh = WordParagraph(start, text_of(element))
                if part in margins:
                    paragraph = in_margins.setdefault(fresh.text, fresh)
                paragraph.copies += element, *_fallbacks(element, paragraph.text)
                if paragraph is fresh:
                    self.paragraphs.append(fresh)
                    start += len(fresh.text) + 1
        self.text = "\n".join(paragraph.text for paragraph in self.paragraphs)


def text_of(paragraph: _Element) -> str:
    return "".join(map(text_in, contents_of(paragraph)))


def text_in(content: _Element) -> str:
    return (content.text or "") if content.tag == TEXT else _CHARACTERS.get(content.tag, "")


def contents_of(parent: _Element) -> Iterator[_Element]:
    """The children of a paragraph's runs that show as text, with all tracked changes accepted."""
    for child in parent:
        if child.tag == RUN:
            yield from (content for content in child if text_in(content) and _is_read(child))
        elif child.tag not in (*_DELETED, _FALLBACK):
            yield from contents_of(child)


def _is_read(run: _Element) -> bool:
    hidden, raised = (run.find(f"{RUN_PROPERTIES}/{qn(name)}") for name in ("w:vanish", "w:vertAlign"))
    if hidden is not None and hidden.get(qn("w:val")) not in ("0", "false"):
        return False
    is_raised = raised is not None and raised.get(qn("w:val")) == "superscript"
    return not (is_raised and _NOTE_MARK.fullmatch("".join(map(text_in, run))))


def _fallbacks(paragraph: _Element, text: str) -> list[_Element]:
    """The same paragraph in the copy of its text box that is kept for older programs."""
    choice = next(paragraph.iterancestors(_CHOICE), None)
    if choice is None or (fallback := next(choice.itersiblings(_FALLBACK), None)) is None:
        return []
    mine, theirs = ([one for one in box.iter(PARAGRAPH) if text_of(one) == text] for box in (choice, fallback))
    return theirs[mine.index(paragraph) :][:1]
