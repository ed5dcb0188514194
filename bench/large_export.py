"""Adds a generated export of orders, and then loads it, finds one of its rows and checks figures against it.

python bench/large_export.py [--rows 500000] [--format csv]
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

HEADER = ["order_id", "order_date", "customer", "region", "channel", "product", "quantity", "net_value_gbp"]
BLANKS = [
    "We took xx orders in the quarter.",
    "Web orders from the North were worth £xxm in August.",
    "The average order from the Midlands in July was £xx.",
    "Phone orders made up xx% of orders in September.",
    "The value of export orders in Q3 was xx% higher than in Q2.",
    "We took orders from xx customers in March.",
]


def orders(count):
    pick = random.Random(0)
    customers = [f"{pick.choice(['Kestrel', 'Oakley', 'Penrose'])} Trading {number}" for number in range(5000)]
    for number in range(count):
        yield [
            f"SO-{1_000_000 + number}",
            date(2025, 1, 1) + timedelta(number * 700 // count),
            pick.choice(customers),
            pick.choice(["North", "South", "Midlands", "Export"]),
            pick.choice(["Web", "EDI", "Phone"]),
            pick.choice(["Brackets", "Screws", "Sealants", "Anchors"]),
            pick.randint(1, 400),
            pick.randint(500, 2_000_000) / 100,
        ]


def write(path, count):
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerow(HEADER)
            csv.writer(file).writerows([number, f"{day:%d/%m/%Y}", *rest] for number, day, *rest in orders(count))
        return
    import openpyxl

    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("Orders")
    sheet.append(HEADER)
    for order in orders(count):
        sheet.append(order)
    workbook.save(path)


def time_figures(library):
    from truenib.server.assistant.checking import Checker

    checker = Checker(library)
    for sentence in BLANKS:  # the first also loads the models and the columns
        started = time.perf_counter()
        (blank,) = checker.check(f"# Sales report, Q3 2026\n\n{sentence}")
        took, filled = time.perf_counter() - started, sentence.replace(blank.text, blank.fix or "?")
        print(f"Filling      {1000 * took:.0f} ms  {filled}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--format", choices=["csv", "xlsx"], default="csv")
    parser.add_argument("--file", type=Path, help="where to keep the export between runs")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as home:
        path = options.file or Path(home) / f"orders.{options.format}"
        if not path.exists():
            write(path, options.rows)
        started = time.perf_counter()
        command = [Path(sys.executable).with_name("truenib"), "add", path]
        _, status, used = os.wait4(subprocess.Popen(command, env={**os.environ, "TRUENIB_HOME": home}).pid, 0)
        adding = time.perf_counter() - started
        if status:
            sys.exit("truenib add failed")

        from truenib.server.assistant.library import Library  # only now: a child's peak starts at its parent's size

        library = Library(Path(home) / "index")
        library.load()
        started = time.perf_counter()
        (export,) = library.store.exports(*library.store.documents_with_exports())
        loading = time.perf_counter() - started
        print(f"{len(export.rows):,} rows, {path.stat().st_size / 2**20:.0f} MB")
        print(f"truenib add  {adding:.1f} s, {used.ru_utime + used.ru_stime:.1f} s of CPU, {used.ru_maxrss >> 10} MB")
        print(f"Loading      {1000 * loading:.0f} ms")
        for query in (f"SO-{1_000_000 + len(export.rows) // 2}", "Oakley Trading sealants, March 2026"):
            started = time.perf_counter()
            first = library.search(query)[0]
            print(f"Searching    {1000 * (time.perf_counter() - started):.0f} ms  {first.text}")
        time_figures(library)
        library.store.close()


if __name__ == "__main__":
    main()
