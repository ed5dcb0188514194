"""Inputs of each size, made from any folders of documents."""

from __future__ import annotations

import random
import re
import shutil
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from truenib.index.language.quantities import find_figures
from truenib.index.language.sentences import sentence_spans
from truenib.index.readers import read_prose, walk

SAMPLES = 10
KEYS = 40


@dataclass(frozen=True)
class Size:
    name: str
    kilobytes: int  # of sources, and of earlier writing
    pages: float  # to check
    lines: int  # above the cursor
    items: int  # key points, and sentences to rewrite

    def __str__(self) -> str:
        files = f"{self.kilobytes:,} kB of sources and of writing, {self.pages:g} pages to check"
        return f"{self.name}: {files}, {self.lines:,} lines above the cursor, {self.items} points or sentences"


SIZES = {size.name: size for size in (Size("small", 60, 0.5, 20, 2), Size("large", 2000, 20, 10_000, 20))}


class Inputs:
    def __init__(self, size: Size, sources: list[Path], writing: list[Path], scratch: Path) -> None:
        self._chance = random.Random(0)
        self.sources = _copied(sources, size.kilobytes, scratch / f"{size.name}-sources")
        self.writing = _copied(writing, size.kilobytes, scratch / f"{size.name}-writing")
        documents = {file.stem: _sentences(file) for file in walk(self.sources)}
        self.report = scratch / f"{size.name}-report.md"
        self.report.write_text(self._report(documents, int(500 * size.pages)), "utf-8")

        own = [sentence for file in walk(self.writing) for sentence in _sentences(file)]
        self.above = "".join(f"{sentence}\n" for sentence in islice(cycle(own), size.lines)) + "\n"
        # Without other characters than ASCII, a column is the same in every interface.
        plain = [sentence for sentence in own if sentence.isascii() and 60 < len(sentence) < 160]
        self.typed = self._chance.choice(plain)[:KEYS]
        self.sentences = self._chance.sample(plain, SAMPLES)
        self.selection = " ".join(self._chance.sample(plain, size.items))
        self.points = [" ".join(sentence.split()[:7]) for sentence in self._chance.sample(plain, size.items)]

        claims = [
            f"{name.replace('_', ' ').title()}: {sentence}"
            for name, sentences in documents.items()
            for sentence in sentences
            if sentence.isascii() and len(sentence) < 200 and re.search(r"(?:was|were|of|to) \$\d", sentence)
        ]
        self.claims = [(claim, claim.index("$")) for claim in self._chance.choices(claims, k=SAMPLES)]
        self.queries = [re.sub(r"\S*[$%]\S*", "", claim) for claim, _ in self.claims]

    def _report(self, documents: dict[str, list[str]], words: int) -> str:
        """The sources' own sentences, reworded so that none is found word for word, and some with a wrong figure."""
        parts = []
        for name, sentences in cycle(documents.items()):
            parts.append(f"# {name.replace('_', ' ').title()}")
            for sentence in sentences:
                for figure in reversed(find_figures(sentence)):
                    if sentence[figure.end - 1] == "%" and self._chance.random() < 0.2:
                        sentence = f"{sentence[: figure.start]}{figure.value * 1.3:.1f}%{sentence[figure.end :]}"
                parts.append(sentence.replace(" the ", " this ", 1))
                if (words := words - len(sentence.split())) < 0:
                    return "\n\n".join(parts) + "\n\n"
        raise SystemExit("The sources hold no text.")


def _copied(folders: list[Path], kilobytes: int, target: Path) -> Path:
    """Whole files, in a fixed but mixed order, and more than once if there are too few."""
    files = [file for folder in folders for file in walk(folder) if file.stat().st_size]
    random.Random(kilobytes).shuffle(files)
    target.mkdir()
    room = kilobytes * 1000
    for number, file in enumerate(cycle(files)):
        if room <= 0:
            return target
        (folder := target / str(number)).mkdir()  # a name says whose report it is, so it stays as it is
        room -= shutil.copyfile(file, folder / file.name).stat().st_size
    raise SystemExit(f"There are no documents in {', '.join(map(str, folders))}.")


def _sentences(file: Path) -> list[str]:
    paragraphs = (paragraph.text for paragraph in read_prose(file) if not paragraph.heading)
    return [text[start:end] for text in paragraphs for start, end in sentence_spans(text)]
