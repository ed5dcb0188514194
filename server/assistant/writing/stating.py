"""A source's sentence, made to stand in somebody else's text.

It keeps its words, and no model has a hand in it: a small model's paraphrase moves figures from a segment to the
whole company, and inference does not notice.
"""

from __future__ import annotations

import re

from truenib.index.language.companies import without_legal_form
from truenib.model.words.thesaurus import forms
from truenib.server.assistant.writing.lexicon import ATOM, JOINING
from truenib.server.assistant.writing.pen import finished

_LINK = re.compile(
    r"^(?:However|For example|In addition|Additionally|Also|Further(?:more)?|Moreover|Meanwhile|Finally|But|And),? "
)
_COMPANY = re.compile(r"\b(?:[Tt]he (?:Company|Group|Corporation)(?! [A-Z])|[Ww]e|(?P<own>[Oo]ur))\b")
_WE_DO = re.compile(r"\b[Ww]e\b(?: (?:also|now|\w+ly))?(?: (\w+))?")
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|me|us|ours|ourselves)\b")
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")
_ROW = re.compile(r"(?:(?P<caption>.+) — )?(?P<label>.+?): (?P<cells>[^;()]+ \([^()]+\)(?:; [^;()]+ \([^()]+\))*)")
_CELL = re.compile(r"(?:^|; )([^;()]+) \(([^()]+)\)")
_MODALS = ("will", "would", "can", "could", "may", "might", "must", "should")


def stated_for_outsiders(fact: str, company: str, paragraph: str) -> str:
    """`paragraph` is what stands before it, and may already have named the company."""
    text = finished(_LINK.sub("", _row_as_sentence(" ".join(fact.split()))))
    company = without_legal_form(company).removeprefix("The ")
    if re.search('["“]', text):  # whoever is quoted speaks for themselves
        return text
    if _PERSONAL.search(text) or (_FIRST_PERSON.search(text) and not (company and _suits_third_person(text))):
        return f"{company or 'One source'} states: “{text}”"
    if not company:
        return text
    text = _in_third_person(text, company)
    if company.split()[0].rstrip(",") in f"{paragraph} {text}":
        return text
    return f"According to {company}, {text[0].lower() + text[1:] if _opens_with_common_word(text) else text}"


def _row_as_sentence(text: str) -> str:
    """Of a table's row, the first value and the next of its kind."""
    if not (row := _ROW.fullmatch(text)):
        return text
    cells = _CELL.findall(row["cells"])
    alike = [(value, column) for value, column in cells if value.endswith("%") == cells[0][0].endswith("%")][:2]
    values = " and ".join(
        f"{value} in {column}" if column.isdigit() else f"{value} ({column})" for value, column in alike
    )
    return f"{row['label']} came to {values}" + (f", in the table of {row['caption']}" if row["caption"] else "")


def _suits_third_person(text: str) -> bool:
    """ "We sold" becomes "Norvale sold". "We design and sell" would need its verbs changed."""
    return all(
        verb in _MODALS
        or (verb != "were" and "VBD" in (tags := {tag for _, _, tag in forms(verb)}) and "VB" not in tags)
        for verb in _WE_DO.findall(text)
    )


def _in_third_person(text: str, company: str) -> str:
    def replacement(found: re.Match[str]) -> str:
        if _COMPANY.search(text, 0, found.start()) and found[0].islower():
            return "its" if found["own"] else "it"
        return f"{company}'s" if found["own"] else company

    return _COMPANY.sub(replacement, text)


def _opens_with_common_word(text: str) -> bool:
    first, second = [*ATOM.findall(text), "", ""][:2]
    is_common = first.lower() in JOINING or (bool(forms(first.lower())) and not second.istitle())  # not "Greater China"
    return first.istitle() and is_common
