"""Whether values read from annual-report tables get the scale that TAT-QA's annotators gave them.

    python bench/table_scales.py contexts.jsonl

Each table is written out as Markdown under its paragraphs, and read like any file. A case is a question whose answer
is one cell of the table with a stated scale. TAT-QA does not say where the table stood among its paragraphs, and
often lacks the line with the scale; such cases are counted apart.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from truenib.index.readers import read_bytes

SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "percent": 1.0}
MENTIONS_SCALE = re.compile(
    r"in (?:\S+ )?(?:thousands|millions|billions)|['’$(]000|[$€£] ?(?:m|million)\b", re.IGNORECASE
)


def as_markdown(context: dict[str, Any]) -> str:
    """The table goes below the last paragraph that introduces something, or else below them all."""
    texts = [" ".join(paragraph["text"].split()) for paragraph in context["paragraphs"]]
    leads = [n for n, text in enumerate(texts, 1) if MENTIONS_SCALE.search(text)]
    place = (leads or [n for n, text in enumerate(texts, 1) if text.endswith(":")] or [len(texts)])[-1]
    rows = [f"| {' | '.join(' '.join(cell.split()) for cell in row)} |" for row in context["table"]["table"]]
    rows.insert(1, "|---" * len(context["table"]["table"][0]) + "|")
    return "\n\n".join([*texts[:place], "\n".join(rows), *texts[place:]])


def cases(context: dict[str, Any]) -> Iterator[tuple[float, str]]:
    for question in context["questions"]:
        one_cell = question["answer_from"] != "text" and question["answer_type"] == "span"
        if one_cell and question["scale"] in SCALES:
            digits = re.sub(r"[$€£%(),\s-]", "", question["answer"][0])
            if re.fullmatch(r"\d+(\.\d+)?", digits) and any(
                digits == re.sub(r"[^\d.]", "", cell) for row in context["table"]["table"] for cell in row
            ):
                yield float(digits), question["scale"]


def outcome(markdown: str, printed: float, scale: str) -> str:
    readings = [
        reading for passage in read_bytes("table.md", markdown.encode()).passages for reading in passage.readings
    ]

    def read_as(factor: float) -> list[str]:
        return [reading.unit for reading in readings if abs(abs(reading.value) - printed * factor) < 1e-6 * factor]

    if any((unit == "%") == (scale == "percent") for unit in read_as(SCALES[scale])):
        return "right"
    if scale != "percent" and not MENTIONS_SCALE.search(markdown):
        return "scale is not in the text"
    return "wrong" if any(map(read_as, SCALES.values())) else "no reading"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("contexts", type=Path)
    parser.add_argument("--every", type=int, default=1, help="read only every Nth table")
    options = parser.parse_args()
    contexts = map(json.loads, options.contexts.read_text("utf-8").splitlines()[:: options.every])
    outcomes = Counter(outcome(as_markdown(context), *case) for context in contexts for case in cases(context))
    for name, count in outcomes.most_common():
        print(f"{name:26}{count:5}{count / outcomes.total():8.1%}")


if __name__ == "__main__":
    main()
