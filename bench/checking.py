"""Times checking a claim, completing a figure, and checking a report of so many pages.

python bench/checking.py FOLDER_OF_REPORTS [--pages 20]

The folder is added to a scratch index. The report is made of its own sentences, with every fifth figure changed and
every sentence reworded a little, so that none is found word for word.
"""

from __future__ import annotations

import argparse
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from truenib.index.figures.finding import find_figures
from truenib.index.store.records import StoredDocument
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.figure_completion import FigureCompleter
from truenib.server.assistant.library import Library

WORDS_ON_A_PAGE = 500


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def sentences(library: Library, document: StoredDocument) -> list[str]:
    return [hit.passage.text for hit in library.index.passages(document) if not hit.passage.readings]


def heading(document: StoredDocument) -> str:
    return f"# {' '.join(document.names[:1])} {document.title}\n\n"


def report_of(library: Library, pages: int, chance: random.Random) -> str:
    parts, words = [], 0
    for document in library.sources():
        parts.append(heading(document))
        for sentence in sentences(library, document):
            for figure in reversed(find_figures(sentence)):
                if figure.unit and sentence[figure.end - 1] == "%" and chance.random() < 0.2:
                    sentence = f"{sentence[: figure.start]}{figure.value * 1.3:.1f}%{sentence[figure.end :]}"
            parts.append(sentence.replace(" the ", " this ", 1) + "\n\n")
            words += len(sentence.split())
            if words > pages * WORDS_ON_A_PAGE:
                return "".join(parts)
    raise SystemExit("The folder holds too little text for that many pages.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pages", type=int, default=20)
    parser.add_argument("--claims", type=int, default=200)
    arguments, chance = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as scratch:
        library = Library(Path(scratch))
        library.add([arguments.folder])
        checker, completer = Checker(library), FigureCompleter(library)
        report = report_of(library, arguments.pages, chance)
        first = seconds(partial(checker.check, report, None))
        again = seconds(partial(checker.check, f"{report}Revenue was $5 million.", None))
        verdicts = Counter(finding.verdict.value for finding in checker.check(report, None))
        claims = [heading(d) + s for d in library.sources() for s in sentences(library, d) if find_figures(s)]
        chance.shuffle(claims)
        checks = [seconds(partial(checker.check, claim, None)) for claim in claims[: arguments.claims]]
        leads = [claim[: find_figures(claim)[-1].start] for claim in claims[-arguments.claims :]]
        completions = [seconds(partial(completer.complete, lead, None, True)) for lead in leads]
        library.store.close()
    for name, waits in (("Check a claim", checks), ("Complete a figure", completions)):
        mean, p90 = 1000 * statistics.mean(waits), 1000 * statistics.quantiles(waits, n=10)[8]
        print(f"{name:28} mean {mean:6.1f} ms   p90 {p90:6.1f} ms")
    print(f"{f'Check {arguments.pages} pages':28} {first:.1f} s, with loading the NLI model   {dict(verdicts)}")
    print(f"{'The same, one sentence added':28} {1000 * again:.0f} ms")


if __name__ == "__main__":
    main()
