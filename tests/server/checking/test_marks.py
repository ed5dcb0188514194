from concurrent.futures import ThreadPoolExecutor

import pytest

from support.ledger import TAKINGS, WRONG_TAKINGS, ledger
from truenib.index.fact import Fact, Source
from truenib.index.verify.finding import Finding, Option, Ties, Verdict
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.checking.marks import Marks, MarkStore
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.library import Library

SPAN = 17, 23


@pytest.fixture
def library(tmp_path):
    stocked = Library(tmp_path)
    assert stocked.add_upload("ledger.xlsx", ledger()).added
    return stocked


def confirm_first(checker):
    (finding,) = checker.check(TAKINGS)
    checker.confirm(TAKINGS, *SPAN, None, finding.options[0].cell_id)


def test_confirming_ties_a_figure_and_teaches_its_wording(library):
    (finding,) = Checker(library).check(TAKINGS)
    assert (finding.verdict, finding.options[0].fact.source.cell) == ("unsupported", "Shop!B2")
    confirm_first(Checker(library))
    tied, wrong = Checker(library).check(f"{TAKINGS} {WRONG_TAKINGS}")
    assert (tied.verdict, tied.confirmed, tied.facts[0].source.cell) == ("supported", True, "Shop!B2")
    assert (wrong.verdict, wrong.fix, wrong.facts[0].source.cell) == ("contradicted", "£5,600", "Shop!C2")
    stored = (library.folder / "own-figures").read_text().lower()
    assert "takings" not in stored and "counter" not in stored


def test_undoing_a_confirmation_forgets_the_wording_too(library):
    confirm_first(checker := Checker(library))
    checker.undo(TAKINGS, *SPAN, None)
    findings = checker.check(f"{TAKINGS} {WRONG_TAKINGS}")
    assert [(finding.verdict, finding.confirmed) for finding in findings] == [("unsupported", False)] * 2


def test_a_supported_figure_is_dismissed_and_undo_takes_back_one_mark_at_a_time(library):
    confirm_first(checker := Checker(library))
    checker.mark_own(TAKINGS, *SPAN, None)
    assert len(checker.check(TAKINGS)) == 1
    checker.dismiss(TAKINGS, *SPAN, None)
    assert (checker.check(TAKINGS), checker.finding_at(TAKINGS, 18, None)) == ([], None)
    for expected in [("supported", True), ("supported", False), ("unsupported", False)]:
        (finding,) = checker.figures(TAKINGS)
        assert (finding.verdict, finding.dismissed) == expected
        checker.undo(TAKINGS, *SPAN, None)


def test_a_dismissed_hint_comes_back_as_a_contradiction(library):
    (checker := Checker(library)).dismiss(WRONG_TAKINGS, *SPAN, None)
    assert checker.check(WRONG_TAKINGS) == []
    confirm_first(checker)
    assert [finding.fix for finding in checker.check(WRONG_TAKINGS)] == ["£5,600"]


def test_marks_are_each_writers_own(library, tmp_path):
    one, other = (Checker(library).for_writer(tmp_path / name) for name in ("one", "other"))
    confirm_first(one)
    assert [checker.check(TAKINGS)[0].verdict for checker in (one, other)] == ["supported", "unsupported"]


def test_an_option_that_is_not_on_offer_is_refused(library):
    with pytest.raises(TruenibError, match="no longer on offer"):
        Checker(library).confirm(TAKINGS, *SPAN, None, "stale")
    assert not (library.folder / "own-figures").exists()


def test_a_confirmation_replaces_the_last_and_stores_no_empty_digest():
    marks, fact = Marks(), Fact("Sales: $5", Source("upload:a", "a"))
    for subject, wording, cell, row in [("s", "w", "c1", "r1"), ("s", "w", "c2", "r2"), ("", "", "c3", "r3")]:
        finding = Finding(0, 2, "$5", Verdict.UNSUPPORTED, "", subject=subject, wording=wording)
        marks.confirm(finding, Option("$5", fact, cell, row))
    assert marks.ties == Ties(frozenset({("s", "c2")}), frozenset({("w", "r2")}))


def test_marks_made_at_once_are_all_kept(tmp_path):
    def dismiss(number):
        with MarkStore(tmp_path / "own-figures").changing() as marks:
            marks.dismiss(str(number), Verdict.UNSUPPORTED)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(dismiss, range(20)))
    assert len(MarkStore(tmp_path / "own-figures").read().dismissed) == 20
