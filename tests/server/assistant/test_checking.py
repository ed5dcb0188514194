import pytest

from support.figures import RELEASE, stocked_library
from truenib.index.verify.resolver import Resolver
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.library import Library


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("checking")


@pytest.fixture(scope="module")
def checker(home):
    return Checker(stocked_library(home))


def contradictions(checker, text):
    return [(finding.text, finding.fix) for finding in checker.check(text, None) if finding.verdict == "contradicted"]


@pytest.mark.parametrize(
    ("text", "wrong", "fix"),
    [
        ("Quillmoor's revenue in 2023 was $6.4 billion.", "$6.4 billion", "$6.1 billion"),
        ("Quillmoor's revenue in 2023 was $6.12 million.", "$6.12 million", "$6.12 billion"),
        ("Quillmoor's revenue in 2023 was €6.1bn.", "€6.1bn", "$6.1bn"),
        ("Quillmoor's revenue rose to $6.1 billion in 2023.", "rose", "fell"),
        ("Quillmoor's revenue increased in 2023.", "increased", "decreased"),
        ("Quillmoor's sales grew 30% in 2022.", "30%", "23%"),
        ("Quillmoor made a profit of $140 million in 2021.", "$140 million", None),
        ("Brindlewick's Q3 2023 revenue was $425.2 million.", "$425.2 million", "$452.2 million"),
        ("Brindlewick's Q3 2023 revenue was $452.2 billion.", "$452.2 billion", "$452.2 million"),
        ("# BWK Q3 2023\n\nAdjusted EPS was **$0.62**.", "$0.62", "$0.75"),
        ("Brindlewick's warranty reserve was $9,431 thousand in 2023.", "$9,431 thousand", "$10,267 thousand"),
        ("# Quillmoor\n\n| | 2023 | 2022 |\n|---|---|---|\n| Net income | $377m | $421m |", "$421m", "$412m"),
        ("# Quillmoor\n\n| In millions | 2022 |\n|---|---|\n| Revenue | $6,358 |", "$6,358", "$6,385"),
        ("Zephyrine's orders rose 10% from $5.0 million to $6.0 million.", "10%", None),
        ("Zephyrine's orders rose from $6 million to $5 million.", "rose", "fell"),
    ],
)
def test_catches(checker, text, wrong, fix):
    assert contradictions(checker, text) == [(wrong, fix)]


def test_a_change_in_the_wrong_direction_is_contradicted_with_its_word(checker):
    assert contradictions(checker, "Brindlewick's Q3 2023 revenue fell 12%.") == [("fell", "rose"), ("12%", None)]


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("Quillmoor's revenue fell 4% to $6.1bn in 2023, from $6,385 million.", ["supported"] * 3),
        ("Quillmoor's revenue in 2023 was more than $6 billion.", ["supported"]),
        ("Quillmoor lost $140 million in 2021.", ["supported"]),
        ("Brindlewick's warranty reserve was $10.3 million in 2023.", ["supported"]),
        ("Quillmoor's software revenue in 2023 was $2.0 billion.", ["unsupported"]),
        ("# Quillmoor in 2023\n\n## Europe\n\nRevenue was $2.0 billion.", ["unsupported"]),
        ("In 2023, Quillmoor's new plant added $200 million of revenue.", ["unsupported"]),
        ("Quillmoor expects revenue of $7.0 billion in 2023.", ["unsupported"]),
        ("The change in Brindlewick's warranty reserve from 2022 to 2023 was $836 thousand.", ["supported"]),
        ("Brindlewick's average warranty reserve in 2023 was $9,849 thousand.", ["unsupported"]),
        ("Brindlewick's total warranty reserve in 2022 and 2023 was $19,698 thousand.", ["unsupported"]),
        ("Brindlewick's Q4 2023 revenue was $480.0 million.", ["unsupported"]),
        ("Zephyrine's Q3 2023 revenue was $425.2 million.", ["unsupported"]),
        ("Orders rose 23% from $5 million to $6 million.", ["unsupported"] * 3),
        (
            "```\nRevenue was $1 billion.\n```\nSee `$5` at https://example.com/5%\n\n[^1]: 500 pages",
            [],
        ),
    ],
)
def test_raises_no_false_alarm(checker, text, verdicts):
    assert [finding.verdict for finding in checker.check(text, None)] == verdicts


def test_says_when_a_figure_was_restated_or_a_newer_one_exists(checker):
    (old,) = checker.check("Quillmoor's revenue in 2021 was $5.10 billion.", None)
    assert (old.verdict, old.fix) == ("supported", "$5.21 billion") and "restated" in old.message
    text = "Quillmoor's revenue in 2022 was $6.4 billion."
    assert "A newer period exists" in checker.finding_at(text, text.index("6.4"), None).message


def test_claims_without_figures_go_through_the_nli_model(checker):
    wrong, right = "Brindlewick kept its factory in Leeds open.", "Brindlewick has closed its Leeds factory."
    assert contradictions(checker, wrong) == [(wrong, None)]
    assert [finding.verdict for finding in checker.check(right, None)] == ["supported"]


def test_a_draft_is_no_evidence_for_itself(checker, home):
    uri = (home / "sources" / "release.md").resolve().as_uri()
    excerpt = "# BWK Q3 2023\n\nKettle sales were $120.5 million."
    assert [finding.verdict for finding in checker.check(excerpt, None)] == ["supported"]
    assert [finding.verdict for finding in checker.check(excerpt, uri.replace("release", "%72elease"))] == [
        "unsupported"
    ]
    assert {finding.verdict for finding in checker.check(RELEASE, None)} == {"unsupported"}


def test_two_values_for_one_thing_are_disputed(checker):
    _, second = checker.check("Our revenue in 2019 was $5 million.\n\nOur 2019 sales were $6 million.")
    assert (second.reason, second.fix) == ("disputed", None) and "disagrees with itself" in second.message


def test_a_rate_is_proven_by_two_tied_figures(checker):
    text = "Brindlewick's warranty reserve rose {} from $9,431 thousand in 2022 to $10,267 thousand in 2023."
    rates = [checker.check(text.format(rate))[0] for rate in ("9%", "19%")]
    assert [(rate.verdict, rate.fix) for rate in rates] == [("supported", None), ("contradicted", "9%")]


def test_only_what_changed_is_checked_again(checker, monkeypatch):
    text = "".join(f"Depot {chr(65 + n)} shipped ${n + 10} million.\n\n" for n in range(20))
    checker.check(text, None)
    judged, resolve = [], Resolver.resolve
    monkeypatch.setattr(Resolver, "resolve", lambda self, one, *rest: judged.append(one) or resolve(self, one, *rest))
    checker.check("Hello there.\n\n" + text.replace("$15 ", "$51 "), None)
    assert [claim.statement.figure.value for claim in judged] == [51e6]


def test_an_own_figure_stays_silent_when_moved_and_after_a_restart(tmp_path):
    library, text = stocked_library(tmp_path), "The refit cost $7.5 million."
    Checker(library).mark_own(text, 15, 27, None)
    findings = Checker(library).check(f"The move cost $7.5 million. {text}", None)
    assert [finding.start for finding in findings] == [14]
    assert "refit" not in (library.folder / "own-figures").read_text()


def test_a_sibling_of_a_source_sentence_is_no_slip_in_copying_it(tmp_path):
    library = Library(tmp_path)
    sentence = "At the end of June, the firm had {} purchase obligations of ${} million, with ${} million due in May."
    library.add_upload("notes.md", sentence.format("freight", 83.4, 48.2).encode())
    assert contradictions(Checker(library), sentence.format("freight", 83.4, 42.8)) == [
        ("$42.8 million", "$48.2 million")
    ]
    assert contradictions(Checker(library), sentence.format("lumber", 54.8, 42.8)) == []


def test_a_figure_far_down_a_draft_is_judged_under_its_headings(checker):
    text = "# Quillmoor in 2022\n\n" + "It was a busy year.\n\n" * 5000 + "Its turnover was $6.1 billion. So it goes."
    finding = checker.finding_at(text, text.index("$"), None)
    assert (text[finding.start : finding.end], finding.fix) == ("$6.1 billion", "$6.4 billion")
