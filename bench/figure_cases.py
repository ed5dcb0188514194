"""Makes claims whose source is known, out of any business prose and of TAT-QA's questions on tables."""

from __future__ import annotations

import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from truenib.index.language.attribution import main_period
from truenib.index.language.measures import find_measures
from truenib.index.language.quantities import find_figures
from truenib.index.language.role import Role
from truenib.index.language.sentences import sentence_spans
from truenib.index.language.statement import read_statements
from truenib.index.language.tokens import Kind, tokenize
from truenib.index.search.fact_index import FactIndex
from truenib.index.search.timing import reported_period
from truenib.index.store.records import StoredDocument


@dataclass(frozen=True)
class Case:
    kind: str
    document: StoredDocument
    sentence: str
    at: int  # where its figure starts
    hidden: str = ""  # the source sentence that the claim is, and so must not be matched with
    withheld: bool = False  # nor with any passage that gives its figure


def write_tables(tatqa: Path, folder: Path) -> dict[str, list[tuple[str, str]]]:
    """Saves each context as a document, and gives the kinds and statements that its questions and answers make."""
    folder.mkdir(parents=True, exist_ok=True)
    statements = {}
    for number, context in enumerate(map(json.loads, tatqa.read_text("utf-8").splitlines())):
        rows = "\n".join(f"| {' | '.join(row)} |" for row in context["table"]["table"])
        first, *rest = (paragraph["text"] for paragraph in context["paragraphs"])
        file = folder / f"{number}.md"
        file.write_text("\n\n".join(["# Annual report", first, rows, *rest]), "utf-8")
        if not re.search("[£€]|RMB|NT", file.read_text("utf-8")):  # answers leave the currency out
            statements[file.resolve().as_uri()] = list(filter(None, map(_statement, context["questions"])))
    return statements


def asked(document: StoredDocument, statements: list[tuple[str, str]]) -> Iterator[Case]:
    for kind, sentence in statements:
        if figures := find_figures(sentence):
            yield Case(kind, document, sentence, figures[-1].start)


def withheld(cases: list[Case]) -> Iterator[Case]:
    """The same claims when their source is missing, and all its neighbours are there."""
    return (replace(case, kind=f"unsourced {case.kind}", withheld=True) for case in cases)


def copied(cases: list[Case]) -> Iterator[Case]:
    """The same claims when the sentence that they were copied from is there."""
    return (replace(case, kind="copied", hidden="") for case in cases)


def from_prose(index: FactIndex, document: StoredDocument, each: int, chance: random.Random) -> Iterator[Case]:
    """Figures that the document gives twice in different words, once only, and in a note made of its words."""
    hits = index.passages(document)
    texts = [hit.passage.text for hit in hits if not hit.passage.is_tabular]
    sentences = list(dict.fromkeys(text[start:end] for text in texts for start, end in sentence_spans(text)))
    figures = [(sentence, figure) for sentence in sentences for figure in find_figures(sentence) if figure.unit]
    cells = [(abs(r.value), r.step) for hit in hits for r in hit.passage.readings if r.span is None]
    twice, once = [], []
    for sentence, figure in figures:
        again = any(s != sentence and (f.value, f.unit) == (figure.value, figure.unit) for s, f in figures)
        again |= any(figure.allows(value) for value, _ in cells)
        if not again:
            once.append(Case("unsourced", document, sentence, figure.start, sentence))
        elif figure.value >= 30 * figure.step and round(figure.value / figure.step) % 50:
            twice.append(Case("restated", document, sentence, figure.start, sentence))
    for cases, most in ((twice, 2 * each), (once, each)):
        yield from chance.sample(cases, min(most, len(cases)))
    for sentence, figure in chance.sample(figures, min(each, len(figures))):
        lead, trail = _note(sentence[: figure.start], chance), _note(sentence[figure.end :], chance)
        period = main_period(sentence)
        when = f"Q{period.quarter} " if period.months == 3 and period.quarter else "FY " if period.months == 12 else ""
        lead = f"{when}{' '.join(lead[-chance.randint(5, 14) :])} "
        trail = trail[: chance.randint(0, 6)]
        if any(token.terms for token in tokenize(lead, ())):
            yield Case("noted", document, f"{lead}{sentence[figure.start : figure.end]} {' '.join(trail)}.", len(lead))


def compounds(cases: list[Case], index: FactIndex, chance: random.Random) -> Iterator[Case]:
    """The same claims as one clause of a long sentence, whose others are about something else in the document."""
    for case in cases:
        hits = [hit for hit in index.passages(case.document) if find_figures(hit.passage.text)]
        other = chance.choice(hits).passage.text
        clause = " ".join(_note(other[: slice(*sentence_spans(other)[0]).stop], chance)[:25])
        lead = f"{clause}{chance.choice([', while ', ', and ', ', despite ', ', with ', ' and '])}"
        sentence = case.sentence[0].lower() + case.sentence[1:] if case.sentence[1].islower() else case.sentence
        yield replace(case, kind=f"long {case.kind}", sentence=lead + sentence, at=len(lead) + case.at)


def headlines(index: FactIndex, document: StoredDocument, each: int, chance: random.Random) -> Iterator[Case]:
    """A measure and its period with nothing else to go on, with and without the sentence that gives the figure."""
    texts = [hit.passage.text for hit in index.passages(document) if not hit.passage.is_tabular]
    sentences = [text[start:end] for text in texts for start, end in sentence_spans(text)]
    plain = [
        (sentence, said)
        for sentence in sentences
        for said in read_statements(sentence)
        if said.measure and said.role is Role.LEVEL and not said.qualifiers and said.figure.is_money
        if said.period.year or (said.period.months and reported_period(document))
    ]
    for sentence, said in chance.sample(plain, min(each, len(plain))):
        period, figure = said.period, said.figure
        length = f"Q{period.quarter}" if period.quarter else {3: "quarterly", 12: "full-year"}.get(period.months or 0)
        words = [
            "Sees" * said.forecast,
            length,
            period.year,
            "adjusted" * said.adjusted,
            chance.choice(said.measure.names[:2]),
        ]
        low = f"{sentence[said.previous.start : said.previous.end]} to" if figure.range_end == "high" else ""
        lead = " ".join(map(str, filter(None, [*words, chance.choice(["", "of", "was"]), low]))) + " "
        claim = f"{lead}{sentence[figure.start : figure.end]}."
        if not period.years_back and period.months in (None, 3, 12):
            yield Case("headline", document, claim, len(lead))
            if sum(other.figure.agrees_with(figure) for _, other in plain) == 1 and chance.random() < 0.5:
                yield Case("unsourced headline", document, claim, len(lead), sentence)


def _note(text: str, chance: random.Random) -> list[str]:
    """The text as someone in a hurry might jot it down."""
    for mention in reversed(find_measures(text)):
        if chance.random() < 0.5:
            text = text[: mention.start] + chance.choice(mention.measure.names[:2]) + text[mention.end :]
    dropped = {Kind.FILLER: 0.4, Kind.VERB: 0.6, Kind.CONTENT: 0.25, Kind.PERIOD: 0.5, Kind.FIGURE: 0.1}
    tokens = tokenize(text, find_figures(text))
    return [
        text[token.start : token.end]
        for token in tokens
        if token.word in ("to", "from", "by") or chance.random() > dropped.get(token.kind, 0)
    ]


def _statement(question: dict) -> tuple[str, str] | None:
    """A figure that the document gives, or one that was worked out from it and so must not be contradicted."""
    asks = re.fullmatch(r"(?:What|How much) (?:is|was|were|are) (.+?) ?\?", question["question"].strip())
    if question["answer_type"] == "arithmetic":
        kind, answer = "unsourced derived", f"{abs(float(question['answer'])):,}".removesuffix(".0")
    elif question["answer_type"] == "span" and len(question["answer"]) == 1:
        kind, answer = "asked", question["answer"][0].strip()
    else:
        return None
    if not asks or not re.fullmatch(r"\$? ?[\d,.]+(?: ?%| [mb]illion)?", answer):
        return None
    if answer[-1].isdigit() and question["scale"]:
        answer = f"{answer}%" if question["scale"] == "percent" else f"${answer.lstrip('$ ')} {question['scale']}"
    return kind, f"{asks[1][0].upper()}{asks[1][1:]} was {answer}."
