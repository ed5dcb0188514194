"""Take a true claim and change one thing. It must never be supported, nor completed with that figure."""

import pytest

from support.accounts import TITLE, firms_library
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.figure_completion import FigureCompleter

TRUE = {  # with the cell that proves it
    "Coast revenue in September was [£348k].": "'P&L'!D7",
    "In August, sales in the Hills came to [£158k].": "'P&L'!C8",
    "September revenue was [£565k].": "'P&L'!D9",
    "The marketing budget for September was [£38k].": "'P&L'!G10",
    "We spent [£46k] on marketing in September, against a budget of £38k.": "'P&L'!D10",
    "We spent £46k on marketing in September, against a budget of [£38k].": "'P&L'!G10",
    "The wage bill for July was [£132k].": "'P&L'!B11",
    "We made an operating loss of [£19k] in August.": "'P&L'!C12",
    "We closed the quarter with cash of [£694k].": "Balances!D3",
    "Headcount is now [88].": "Balances!D4",
    "Headcount rose to 88 in September, from [84] a month earlier.": "Balances!C4",
    "Revenue in the previous quarter was [£1.31m].": "",
    "Capital expenditure was more than [£70,000].": "",
    "Exports to Norway were [£54,300].": "",
    "Some [38%] of dealers order online.": "",
    "Warranty claims fell [14%].": "",
    "Despite losing Ossory Bikes Ltd as a customer, Coast revenue in September was [£348k].": "'P&L'!D7",
}
CHANGED = {
    "entity": [
        "Hills revenue in September was [£348k].",
        "Valley revenue in September was [£348k].",
        "Total revenue in September was [£348k].",
        "Online revenue in September was [£565k].",
        "Revenue per employee in September was [£565k].",
        "Ossory Bikes Ltd's revenue in September was [£565k].",
        "Exports to Sweden were [£54,300].",
        "Exports were [£54,300].",
    ],
    "measure": [
        "Coast costs in September were [£348k].",
        "Gross profit in September was [£63k].",
        "Rent in September was [£46k].",
        "Salaries in September were [£46k].",
        "Some [38%] of dealers do not order online.",
    ],
    "period": [
        "Coast revenue in August was [£348k].",
        "Coast revenue in October was [£348k].",
        "Coast revenue in September 2025 was [£348k].",
        "Coast revenue for the quarter was [£348k].",
        "Coast revenue was [£348k].",
        "Year-to-date revenue is [£565k].",
        "Revenue for the quarter was [£1.31m].",
        "The order book stands at [£740k].",
        "Staff turnover was [11%].",
        "We closed the quarter with cash of [£587k].",
        "Headcount is now [84].",
        "Capital expenditure last year was [£72,000].",
    ],
    "scenario": [
        "Coast revenue in September was [£325k].",
        "The marketing budget for September was [£46k].",
        "The marketing forecast for September was [£38k].",
        "We expect capital expenditure in the quarter of [£72,000].",
        "Marketing in September was over budget by [£46k].",
    ],
    "sign": [
        "We made an operating profit of [£19k] in August.",
        "We made an operating loss of [£63k] in September.",
        "Warranty claims rose [14%].",
    ],
    "scale": [
        "Coast revenue in September was [£348].",
        "Coast revenue in September was [£348m].",
        "Capital expenditure was [£72 million].",
    ],
    "currency": ["Coast revenue in September was [$348k].", "Exports to Norway were [€54,300]."],
    "bound": [
        "Capital expenditure was no more than [£70,000].",
        "Capital expenditure was less than [£72,000].",
        "Coast revenue in September was more than [£350k].",
    ],
}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return firms_library(tmp_path_factory.mktemp("look-alikes"))


def finding_on(library, marked):
    text = TITLE + marked.replace("[", "").replace("]", "")
    start = len(TITLE) + marked.index("[")
    return next(finding for finding in Checker(library).check(text) if finding.end > start)


@pytest.mark.parametrize("marked", TRUE)
def test_a_true_claim_is_tied_to_its_place(library, marked):
    finding = finding_on(library, marked)
    assert (finding.verdict, finding.facts[0].source.cell or "") == ("supported", TRUE[marked])


@pytest.mark.parametrize("marked", [marked for claims in CHANGED.values() for marked in claims])
def test_a_look_alike_is_never_supported(library, marked):
    assert finding_on(library, marked).verdict != "supported"


@pytest.mark.parametrize(
    "marked", [marked for kind in ("entity", "measure", "period", "scenario", "sign") for marked in CHANGED[kind]]
)
def test_a_look_alike_is_never_completed(library, marked):
    lead, _, rest = marked.partition("[")
    offered = FigureCompleter(library).complete(TITLE + lead, None, expected=True)
    digits = rest.partition("]")[0].strip("£km%").removesuffix(",000")
    assert offered is None or digits not in offered.text or offered.text.startswith("-")
