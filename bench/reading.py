"""How fast files become passages, by format. Nothing is embedded or stored.

python bench/reading.py FOLDER...
"""

import argparse
import time
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from truenib.index.document import SourceError
from truenib.index.readers import read_file, walk


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1, help="read only every Nth file")
    options = parser.parse_args()
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for path in [path for folder in options.folders for path in walk(folder)][:: options.every]:
        with suppress(SourceError):
            started = time.perf_counter_ns()
            passages = len(read_file(path).passages)
            spent = time.perf_counter_ns() - started
            totals[path.suffix.lower()].update(files=1, bytes=path.stat().st_size, passages=passages, ns=spent)
    print(f"{'format':8}{'files':>7}{'MB':>8}{'passages':>10}{'seconds':>9}{'passages/s':>12}")
    for suffix, total in sorted(totals.items()):
        seconds = total["ns"] / 1e9
        sizes = f"{total['files']:7}{total['bytes'] / 1e6:8.1f}{total['passages']:10}"
        print(f"{suffix:8}{sizes}{seconds:9.1f}{total['passages'] / seconds:12.0f}")


if __name__ == "__main__":
    main()
