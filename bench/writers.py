"""Writers to fit and measure on: for each, some earlier writing and a later text.

They come from a folder of public business text, whose layout is in docs/performance.md.
"""

from __future__ import annotations

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sample:
    genre: str
    history: list[str]
    text: str


def passages(data: Path, count: int, typed: int = 220) -> list[tuple[list[str], str, str]]:
    """To measure on: a writer's history, the text above the cursor, and the text to type."""
    chosen = samples(data, count, 500 + typed, part=1, seed=100)
    cuts = [sample.text.index(" ", max(40, len(sample.text) - typed)) for sample in chosen]
    return [(sample.history, sample.text[:cut], sample.text[cut:]) for sample, cut in zip(chosen, cuts, strict=True)]


def samples(data: Path, count: int, length: int, part: int, seed: int = 0) -> list[Sample]:
    """Excerpts of at most `length` characters, with the genres in turn. Parts 0 and 1 share no writer."""
    chance = random.Random(part + seed)
    genres = {genre: list(writers)[part::2] for genre, writers in _genres(data).items()}
    turns = ["report", "email", "speech", "email", "news", "email", "release", "email", "speech", "job ad"]
    chosen = []
    for number in range(count):
        genre = turns[number % len(turns)]
        texts = chance.choice(genres[genre])
        usable = [index for index, text in enumerate(texts) if len(text) > 300 and (index or len(texts) == 1)]
        index = chance.choice(usable)
        history = texts[:index][-chance.choice([1, 4, 400]) * (20 if genre == "email" else 1) :]
        chosen.append(Sample(genre, history, _excerpt(texts[index], length, chance)))
    return chosen


def _excerpt(text: str, length: int, chance: random.Random) -> str:
    starts = [0, *(gap.end() for gap in re.finditer(r"\n+", text) if gap.end() < len(text) - length)]
    start = chance.choice(starts)
    return text[start : start + length].rpartition(" ")[0]


def _genres(data: Path) -> dict[str, Iterator[list[str]]]:
    """Each writer's texts, oldest first."""
    return {
        "report": _by_prefix(data / "10k-sections/mdna"),
        "release": _by_prefix(data / "earnings-releases"),
        "email": (texts for texts in _by_author(data / "enron-sent/emails.jsonl", "body") if len(texts) > 30),
        "speech": _by_author(data / "fed-speeches/speeches.jsonl", "text"),
        "news": ([file.read_text("utf-8")] for file in sorted((data / "bbc-business").glob("*.txt"))),
        "job ad": (
            [file.read_text("utf-8") for file in sorted((data / "job-ads-la").glob("*.txt"))[first::12]]
            for first in range(12)
        ),
    }


def _by_prefix(folder: Path) -> Iterator[list[str]]:
    texts = defaultdict(list)
    for file in sorted(folder.glob("*.txt")):
        texts[file.name.partition("_")[0]].append(file.read_text("utf-8"))
    return iter(texts.values())


def _by_author(file: Path, field: str) -> Iterator[list[str]]:
    texts = defaultdict(list)
    for record in sorted(map(json.loads, file.read_text("utf-8").splitlines()), key=lambda r: r.get("date", "")):
        texts[record["author"]].append(" ".join(record[field].split()) if field == "body" else record[field])
    return iter(texts.values())
