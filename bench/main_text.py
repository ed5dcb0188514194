"""How well the HTML reader finds the main text of web pages.

    python bench/main_text.py FOLDER

FOLDER holds gold.jsonl, with the `file` and the gold `text` of each saved page. Words are compared as a multiset, and
the passages scored are those that `truenib add` would store.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from statistics import mean

from truenib.index.readers import read_file


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.lower()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="score only every Nth page")
    options = parser.parse_args()
    scores = []
    for line in (options.folder / "gold.jsonl").read_text("utf-8").splitlines()[:: options.every]:
        page = json.loads(line)
        document = read_file(next(options.folder.rglob(Path(page["file"]).name)))
        found, gold = words(" ".join(passage.text for passage in document.passages)), words(page["text"])
        shared = (found & gold).total()
        f1 = 2 * shared / (found.total() + gold.total())
        scores.append((f1, shared / found.total(), shared / gold.total(), bool(document.date), page["file"]))
    print(f"{'':24}{'F1':>7}{'precision':>11}{'recall':>8}")
    f1s, precisions, recalls, dated, _ = zip(*scores, strict=True)
    print(f"{f'mean of {len(scores)} pages':24}{mean(f1s):7.3f}{mean(precisions):11.3f}{mean(recalls):8.3f}")
    for f1, precision, recall, _, file in sorted(scores)[:5]:
        print(f"{Path(file).name[:22]:24}{f1:7.3f}{precision:11.3f}{recall:8.3f}")
    print(f"{sum(dated)} pages have a date")


if __name__ == "__main__":
    main()
