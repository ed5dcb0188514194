"""Blanks, sources that change, and a paper that is copied from last quarter's."""

import pytest

from truenib.server.assistant.checking import Checker
from truenib.server.assistant.checking.updates import update_of, with_changes
from truenib.server.assistant.library import Library

TITLE = "# Ferncliff Bakery: board report, Q3 2026\n\n"


def updated(library, text):
    return with_changes(text, update_of(Checker(library).check(text)).changes)


@pytest.mark.parametrize(
    ("draft", "filled"),
    [
        ("Revenue for the quarter was £xx million.", "Revenue for the quarter was £3.2 million."),
        ("Revenue for the quarter was £x.xxm.", "Revenue for the quarter was £3.20m."),
        ("Online revenue in September was £[•]k.", "Online revenue in September was £91k."),
        ("Online revenue in September was TK.", "Online revenue in September was £91k."),
        ("Exeter made [?] deliveries.", "Exeter made 6,350 deliveries."),
        ("X% of orders came from the Moon.", "X% of orders came from the Moon."),
        (
            "In September revenue grew xx% on August to £xxk.",
            "In September revenue grew 7.5% on August to £1,104k.",
        ),
        (
            "Wholesale revenue in July was £688 thousand. Shop revenue in July was £xx.",
            "Wholesale revenue in July was £688 thousand. Shop revenue in July was £291 thousand.",
        ),
        (
            "| £000 | August | September |\n|---|---|---|\n| Total revenue | 1,027 | xx |",
            "| £000 | August | September |\n|---|---|---|\n| Total revenue | 1,027 | 1,104 |",
        ),
    ],
)
def test_a_blank_is_filled_in_the_drafts_own_style(bakery, draft, filled):
    assert updated(bakery, TITLE + draft) == TITLE + filled


def test_a_blank_is_not_filled_into_words_that_it_would_make_false(bakery):
    blank, word = sorted(
        Checker(bakery).check(TITLE + "Shop revenue in September rose £xxk on August."), key=lambda one: one.kind
    )
    assert (blank.fix, [option.text for option in blank.options]) == (None, ["£37k"])
    assert (word.text, word.fix) == ("rose", "fell")


def test_a_figure_says_what_it_was_once_its_source_changes(tmp_path, make_accounts):
    library, file = Library(tmp_path / "index"), tmp_path / "Accounts 2026.xlsx"
    checker, text = Checker(library), TITLE + "The shops took £268k in September. Revenue for the quarter was £3,197k."
    file.write_bytes(make_accounts())
    library.add([file])
    assert {one.verdict for one in checker.check(text)} == {"supported"}
    file.write_bytes(make_accounts(september_shops=238))
    library.add([file])
    changed = checker.check(text)
    assert [one.message.split(". ")[0] for one in changed] == ["Was £268k, now £238k", "Was £3,197k, now £3,167k"]
    assert all(one.changed and one.verdict == "contradicted" for one in changed)


def test_last_quarters_paper_rolls_forward_with_its_title(bakery):
    paper = (
        "Revenue for the quarter was {}, {} {} budget. Wholesale brought in {}. The shops took {}.\n\n"
        "Gross margin was {}. Trade debtors at the end of the quarter were {}."
    )
    last = paper.format("£3,004k", "£29k", "ahead of", "£1,968k", "£737k", "39.5%", "£455k")
    assert {one.verdict for one in Checker(bakery).check(TITLE.replace("Q3", "Q2") + last)} == {"supported"}
    now = paper.format("£3,197k", "£48k", "behind", "£2,073k", "£864k", "40.4%", "£498k")
    assert updated(bakery, TITLE + last) == TITLE + now
