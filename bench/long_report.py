"""Checks a generated management report against a generated workbook. No sentence comes twice.

python bench/long_report.py [--pages 20]
"""

import argparse
import io
import random
import tempfile
import time
from collections import Counter
from itertools import product
from pathlib import Path

import openpyxl

from truenib.server.assistant.checking import Checker
from truenib.server.assistant.library import Library

WORDS_A_PAGE = 500
MONTHS = ["January", "February", "March", "April", "May", "June", "July", "August", "September"]
SITES = ["Ashford", "Bristol", "Carlisle", "Dundee", "Exeter", "Frome", "Glasgow", "Hull", "Ipswich", "Leeds"]
COSTS = ["Salaries", "Overtime", "Rent", "Energy", "Insurance", "Marketing", "Travel", "Training", "Repairs", "Freight"]
REMARKS = [
    "The managers who look after {name} met twice in {month} and agreed to keep their present approach for now.",
    "We shall come back to {name} at the next meeting, once the review that began in {month} has reported.",
    "Nothing that we heard about {name} in {month} gives us reason to alter the plan that the board approved.",
]


def books(chance):
    """Each line's actuals and budgets by month, in thousands."""
    return {name: [[chance.randrange(100, 900) for _ in MONTHS] for _ in "ab"] for name in (*SITES, *COSTS)}


def workbook(lines):
    book = openpyxl.Workbook()
    for nth, title in enumerate(("Actual", "Budget")):
        sheet = book.create_sheet(title) if nth else book.active
        sheet.title = title
        sheet.append([f"{title}, £000", *(f"{month[:3]}-26" for month in MONTHS)])
        for heading, names in (("Revenue", SITES), ("Costs", COSTS)):
            sheet.append([heading])
            for name in names:
                sheet.append([f"  {name}", *lines[name][nth]])
            sheet.append([f"Total {heading.lower()}", *map(sum, zip(*(lines[n][nth] for n in names), strict=True))])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def paragraph(chance, lines, name, place):
    """Four figures, of which three are derived, and two sentences without any."""
    (actual, budget), before, month = lines[name], MONTHS[place - 1], MONTHS[place]
    subject = f"{name} revenue" if name in SITES else f"Spending on {name.lower()}"
    gap, growth = actual[place] - budget[place], actual[place] / actual[place - 1] - 1
    sentences = [
        f"{subject} in {month} was £{actual[place]}k, £{abs(gap)}k {'above' if gap > 0 else 'below'} budget.",
        f"{subject} in {month} was {abs(growth):.0%} {'higher' if growth > 0 else 'lower'} than in {before}.",
        f"{subject} for {before} and {month} together came to £{actual[place] + actual[place - 1]:,}k.",
    ]
    return " ".join(sentences + [remark.format(name=name, month=month) for remark in chance.sample(REMARKS, 2)])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, default=20, choices=range(1, 22), metavar="1-21")
    pages, chance = parser.parse_args().pages, random.Random(0)
    lines, report = books(chance), "# Management report, Q3 2026\n\n"
    for place, name in product(range(len(MONTHS) - 1, 0, -1), lines):
        if len(report.split()) < WORDS_A_PAGE * pages:
            report += paragraph(chance, lines, name, place) + "\n\n"
    with tempfile.TemporaryDirectory() as home:
        library = Library(Path(home))
        library.add_upload("Accounts 2026.xlsx", workbook(lines))
        checker = Checker(library)
        checker.check("Total revenue in January 2026 was £xxk.")  # loads the models
        started = time.perf_counter()
        verdicts = Counter(finding.verdict.value for finding in checker.check(report))
        print(f"{len(report.split()):,} words in {time.perf_counter() - started:.1f} s: {dict(verdicts)}")
        library.store.close()


if __name__ == "__main__":
    main()
