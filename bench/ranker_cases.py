"""Labelled claims to fit the ranker on, each set with the folder of its sources."""

from __future__ import annotations

import gzip
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import openpyxl
from openpyxl.styles import Alignment
from organisation_files import ORGANISATIONS, Case, build, cases_of

from truenib.index.language.quantities import find_figures
from truenib.index.language.sentences import sentence_spans

_LONGEST_REPORT = 40_000  # characters
_REFERENCE = re.compile(r" ?\((?:see )?(?:Table|Chart)[^)]*\)|Note\b ?|(?<=[\d%])E\b")


@dataclass(frozen=True)
class Labelled:
    case: Case
    group: str  # cases of one group are never on both sides of a split
    file: str = ""  # its source, where that is known
    sheet: str = ""
    hidden: str = ""  # the source's sentence that the claim is, and so must not be matched with


@dataclass(frozen=True)
class Collection:
    genre: str
    sources: Path
    cases: list[Labelled]
    one_file_at_a_time: bool = False  # the claims do not say which file they are about
    look_alikes: int = 0  # how many plain claims to make from its cells


def organisations(work: Path) -> Iterator[Collection]:
    for path in sorted(ORGANISATIONS.glob("*.txt")):
        genre = {"listed": "calls", "filer": "filings", "survey": "surveys"}.get(path.stem.partition("-")[0], "office")
        cases = [Labelled(case, path.stem) for case in build(path, work / path.stem)]
        yield Collection(genre, work / path.stem, cases, look_alikes=10)


def statistics(tables: Path, written: Path | None, work: Path) -> Collection:
    """A workbook a report. An analyst's figure is taken to be from its sentence's table if a cell there agrees."""
    folder, cases, reports = work / "statistics", [], defaultdict(list)
    folder.mkdir(parents=True, exist_ok=True)
    claims = defaultdict(list)
    for number, *claim in map(json.loads, written.read_text("utf-8").splitlines() if written else ()):
        claims[number].append(claim)
    with gzip.open(tables, "rt", encoding="utf-8") as lines:
        for number, table in enumerate(map(json.loads, lines)):
            reports[table["report"]].append(table | {"claims": claims[number]})
    for report, members in reports.items():
        name = " ".join(re.findall(r"\w+", report)[:9]) + ".xlsx"
        book = openpyxl.Workbook()
        book.remove(book.active)
        for number, table in enumerate(members, 1):
            _fill(book.create_sheet(f"Table {number}"), table)
            for sentence, cell in table["claims"]:
                before, figure, after = re.split("[{}]", sentence, maxsplit=2)
                if printed := re.search(r"\d[\d,]*(?:\.\d+)?", str(cell)):
                    case = Case(
                        "stated", f"# {report}\n\n{before}", figure, after, "", float(printed[0].replace(",", ""))
                    )
                    cases.append(Labelled(case, report, name, f"Table {number}"))
            for sentence in _sentences(table):
                for figure in find_figures(sentence):
                    before, text = f"# {report}\n\n{sentence[: figure.start]}", sentence[figure.start : figure.end]
                    case = Case("stated", before, text, sentence[figure.end :], "")
                    cases += [Labelled(case, report, name, f"Table {number}")] * (not figure.in_words)
        book.save(folder / name)
    return Collection("statistics", folder, cases)


def _sentences(table: dict) -> list[str]:
    """None, if they seem to have been paired with the wrong table."""
    sentences = list(dict.fromkeys(_REFERENCE.sub("", sentence) for sentence in table["sentences"]))
    cells = [figure.value for row in table["texts"] for text in row[1:] for figure in find_figures(text)]
    figures = [figure for sentence in sentences for figure in find_figures(sentence) if figure.value > 9 * figure.step]
    chance = [replace(figure, value=figure.value + 3 * figure.step) for figure in figures]
    found, by_chance = (sum(any(map(one.allows, cells)) for one in some) for some in (figures, chance))
    return sentences if found - by_chance > 0.25 * (len(figures) - by_chance) else []


def _fill(sheet, table: dict) -> None:
    sheet["A1"] = table["title"]
    for row, texts in enumerate(table["texts"]):
        for column, text in enumerate(texts):
            cell = sheet.cell(row + 3, column + 1, text or None)
            if column and re.fullmatch(r"-?[\d,]*\d(?:\.\d+)?", text):
                cell.value = float(text.replace(",", ""))
                cell.number_format = "#,##0" * ("," in text) or "0"
                cell.number_format += f".{'0' * len(text.partition('.')[2])}".rstrip(".")
        sheet.cell(row + 3, 1).alignment = Alignment(indent=table["indent"].get(str(row), 0))
    for area in table["merged"]:
        sheet.merge_cells(
            None, area["first_row"] + 3, area["first_column"] + 1, area["last_row"] + 3, area["last_column"] + 1
        )


def reports(folders: list[Path], work: Path) -> Collection:
    """Real sentences as claims against the rest of their own document, which may or may not repeat the figure."""
    folder, cases, chance = work / "reports", [], random.Random(0)
    folder.mkdir(parents=True, exist_ok=True)
    for path in sorted(path for one in folders for path in one.glob("*.txt")):
        text = path.read_text("utf-8")[:_LONGEST_REPORT]
        (folder / path.name).write_text(text, "utf-8")
        sentences = [" ".join(text[start:end].split()) for start, end in sentence_spans(text)]
        figures = [
            (s, f)
            for s in dict.fromkeys(sentences)
            if 30 < len(s) < 350 and s[-1] == "."
            for f in find_figures(s)
            if f.unit
        ]
        counts = Counter((figure.value, figure.unit) for _, figure in figures)
        once = [(s, f) for s, f in figures if counts[f.value, f.unit] == 1]
        again = [
            (s, f)
            for s, f in figures
            if counts[f.value, f.unit] in (2, 3) and round(f.value / f.step) > 100 and round(f.value / f.step) % 25
        ]
        title = f"# {path.stem.replace('_', ' ')}\n\n"
        for kind, some, count, hides in (
            ("stated", again, 6, True),
            ("absent", once, 4, True),
            ("stated", once, 3, False),
        ):
            for sentence, figure in chance.sample(some, min(count, len(some))):
                case = Case(
                    kind,
                    title + sentence[: figure.start],
                    sentence[figure.start : figure.end],
                    sentence[figure.end :],
                    "",
                )
                cases.append(Labelled(case, path.stem.partition("_")[0], path.name, hidden=sentence * hides))
    return Collection("reports", folder, cases, one_file_at_a_time=True)


def summaries(drafts: Path, folders: list[Path], work: Path) -> Collection:
    """Drafts on real reports. Each is named as its report is, and marked as those of bench/organisations are."""
    folder, cases = work / "summaries", []
    folder.mkdir(parents=True, exist_ok=True)
    for path in sorted(path for one in folders for path in one.glob("*.txt")):
        if (draft := drafts / f"{path.stem}.md").exists():
            (folder / path.name).write_text(path.read_text("utf-8")[:_LONGEST_REPORT], "utf-8")
            group = path.stem.partition("_")[0]
            cases += (Labelled(case, group, path.name) for case in cases_of(draft.read_text("utf-8").strip()))
    return Collection("summaries", folder, cases, one_file_at_a_time=True)


def questions(tatqa: Path, work: Path) -> Collection:
    """TAT-QA's questions and answers on annual reports, turned into statements."""
    folder, cases = work / "questions", []
    folder.mkdir(parents=True, exist_ok=True)
    chance = random.Random(0)
    for number, context in enumerate(map(json.loads, tatqa.read_text("utf-8").splitlines())):
        rows = "\n".join(f"| {' | '.join(row)} |" for row in context["table"]["table"])
        first, *rest = (paragraph["text"] for paragraph in context["paragraphs"])
        text = "\n\n".join(["# Annual report", first, rows, *rest])
        if not re.search("[£€]|RMB|NT", text):  # answers leave the currency out
            (folder / f"report {number}.md").write_text(text, "utf-8")
            stated = filter(None, map(_statement, context["questions"]))
            cases += (
                Labelled(case, f"report {number}", f"report {number}.md")
                for case in stated
                if case.kind == "stated" or chance.random() < 0.4
            )
    return Collection("questions", folder, cases, one_file_at_a_time=True)


def _statement(question: dict) -> Case | None:
    asks = re.fullmatch(r"(?:What|How much) (?:is|was|were|are) (.+?) ?\?", question["question"].strip())
    if question["answer_type"] == "arithmetic":
        kind, answer = "derived", f"{abs(float(question['answer'])):,}".removesuffix(".0")
    elif question["answer_type"] == "span" and len(question["answer"]) == 1:
        kind, answer = "stated", question["answer"][0].strip()
    else:
        return None
    if not asks or not re.fullmatch(r"\$? ?[\d,.]+(?: ?%| [mb]illion)?", answer):
        return None
    if answer[-1].isdigit() and question["scale"]:
        answer = f"{answer}%" if question["scale"] == "percent" else f"${answer.lstrip('$ ')} {question['scale']}"
    return Case(kind, f"{asks[1][0].upper()}{asks[1][1:]} was ", answer, ".", "")
