"""Marks that version 0.1.0 stored."""

import time

import pytest

from support.figures import stocked_library
from truenib.server.assistant.checking import Checker
from truenib.server.assistant.errors import TruenibError

MARKED = [  # a draft, the figure that was called the writer's own, and the digest that version 0.1.0 wrote
    ("The refit cost $7.5 million.", "$7.5 million", "27180938ca9af0e35209f36a725dea6b"),
    ("Turnover at the Leeds kiosk came to £48,200 in March.", "£48,200", "c7b18cc1bf45312134238452617e4c94"),
    (
        "Scrap fell to 3.2% of output, thanks to new dies and better training, from 4.7% a year ago.",
        "4.7%",
        "050115ef90d7c6b0dfdf681d42a4d4b4",
    ),
    ("The depot holds between $4.9 and $5.3 million of timber.", "$4.9", "92f0750c7f7e72ea87b3952c2b50998e"),
    ("| (in thousands) | 2023 |\n|---|---|\n| Canteen subsidy | $312 |\n", "$312", "bd6bd4e3f79998a2f7d1192440fd374b"),
    ("Quillmoor's revenue in 2023 was $6.4 billion.", "$6.4 billion", "a6ccd8029eb509dab9fd54b78d2118c1"),
    ("Postage rose 50% from $200 to $220.", "50%", "7edf95547485d9435762dedc20d10253"),
]
HINTED = "Ostrava Mills' revenue in 2023 was $81 million.", "742a5b9103f603cdb586c2b9a96e302d"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return stocked_library(tmp_path_factory.mktemp("migration"))


@pytest.fixture
def file(library):
    digests = [digest for *_, digest in [*MARKED, HINTED]]
    (stored := library.folder / "own-figures").write_text("\n".join(["truenib own figures 1", *digests]))
    return stored


def dismissed(library, text):
    return [finding.text for finding in Checker(library).figures(text) if finding.dismissed]


@pytest.mark.parametrize(("text", "figure", "digest"), MARKED)
def test_an_old_mark_holds_and_is_rewritten(library, file, text, figure, digest):
    assert dismissed(library, text) == [figure]
    assert file.read_text().startswith("truenib own figures 2\n")
    assert [one for *_, one in MARKED if one not in file.read_text()] == [digest]
    assert dismissed(library, text) == [figure]


def test_an_old_mark_silences_no_other_figure(library, file):
    before = file.read_text()
    assert dismissed(library, "The refit cost $7.6 million. The move cost $7.5 million. The refit cost €7.5m.") == []
    assert file.read_text() == before


def test_an_old_mark_can_be_undone(library, file):
    text = MARKED[0][0]
    Checker(library).undo(text, 15, 27, None)
    assert [finding.text for finding in Checker(library).check(text)] == ["$7.5 million"]


def test_old_marks_outlast_a_new_one(library, file):
    Checker(library).dismiss("The mural cost $7,512.", 15, 21, None)
    assert dismissed(library, f"The mural cost $7,512. {MARKED[0][0]}") == ["$7,512", "$7.5 million"]


def test_a_dismissed_hint_does_not_silence_a_contradiction(library, file):
    library.add_upload("ostrava.md", b"# Ostrava Mills Ltd\n\nOstrava Mills' revenue in 2023 was $18 million.")
    (finding,) = Checker(library).check(HINTED[0])
    assert (finding.verdict, finding.fix) == ("contradicted", "$18 million")
    library.remove_uris(["upload:ostrava.md"])
    assert dismissed(library, HINTED[0]) == ["$81 million"]


def test_a_long_sentence_takes_bounded_time(library, file):
    text = " ".join(f"plank{a}{b}" for a in "abcdefghij" for b in "abcdefghij").replace("plankfa", "$40,123") + "."
    Checker(library).check("The first check loads what it needs: $1,000.")
    began = time.process_time()
    assert dismissed(library, text) == []
    assert time.process_time() - began < 2


@pytest.mark.parametrize(
    ("content", "complaint"),
    [("truenib own figures 3\n{}", "another version"), ('truenib own figures 2\n{"cells"', "damaged")],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(library, file, content, complaint):
    file.write_text(content)
    with pytest.raises(TruenibError, match=f"own-figures .*{complaint}"):
        Checker(library).dismiss("The mural cost $7,512.", 15, 21, None)
    assert file.read_text() == content
