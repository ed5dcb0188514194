import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from truenib.index.language.sentences import sentence_at, sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["Acme Inc. grew 3.5% in the U.S. last year, incl. services."],
        ["Sales grew in the U.S.", "The rest was flat."],
        ["Our U.S. Army contract ended on Jan. 5, 2023.", "It was No. 1 in size."],
        ["Dr. Jo A. Doe joined Acme Corp. Europe at 9 a.m. on Monday.", "Really?", "Yes!"],
        ['She said, "We won.', 'It was close."', "Then she left."],
        ["Margins rose to 12.5%.[^1]", "Costs fell by approx. 3%."],
        ["revenue rose in the quarter.", "margins fell."],
        ["A sentence that is\nwrapped goes on."],
    ],
)
def test_splits_prose(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_layout_ends_a_sentence(newline):
    lines = ["# Results", "Points", "- first", "2. Second one", "", "Last"]
    text = newline.join(lines)
    assert [text[start:end] for start, end in sentence_spans(text)] == [line for line in lines if line]


def test_finds_the_sentence_at_an_offset_in_a_long_text():
    text = "Filler stands here. " * 1000 + "Sales rose 4%. Costs fe"
    assert text[slice(*sentence_at(text, len(text)))] == "Costs fe"
    assert text[slice(*sentence_at(text, len(text) - 12))] == "Sales rose 4%."


@settings(derandomize=True)
@given(st.text(alphabet='aB1 .!?\n"#|-📈', max_size=60))
def test_spans_hold_all_of_the_text_once(text):
    found = "".join(text[start:end] for start, end in sentence_spans(text))
    assert "".join(found.split()) == "".join(text.split())
