"""The server's copy of a draft against a plain string, under random edits in each encoding."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position

from truenib.server.assistant.draft import LONGEST_DRAFT, Draft
from truenib.server.assistant.errors import TruenibError
from truenib.server.lsp.positions import CODECS, Positions

TEXT = st.text("ab \n\r\v\f\x85\u2028ßμ€📈", max_size=12)


@given(TEXT, st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30), TEXT), max_size=8))
def test_a_draft_follows_any_edits(text, edits):
    draft = Draft("draft", text)
    for first, second, inserted in edits:
        start, end = sorted([min(first, len(text)), min(second, len(text))])
        assert draft.between(start, end) == text[start:end]
        draft.replace(start, end, inserted)
        text = text[:start] + inserted + text[end:]
        assert (draft.text, len(draft)) == (text, len(text))
        assert [draft.line(number) for number in range(draft.line_count)] == re.split(r"\r\n|\r|\n", text)


@given(TEXT, st.sampled_from(list(CODECS)))
def test_positions_and_offsets_agree(text, encoding):
    draft, positions, (codec, width) = Draft("draft", text), Positions(encoding), CODECS[encoding]
    for offset in range(len(text) + 1):
        if text[offset - 1 : offset + 1] != "\r\n":
            lines = re.split(r"\r\n|\r|\n", text[:offset])
            position = Position(len(lines) - 1, len(lines[-1].encode(codec)) // width)
            assert positions.position(draft, offset) == position
            assert positions.offset(draft, position) == offset


@pytest.mark.parametrize(("line", "character", "offset"), [(0, 99, 2), (0, 2, 1), (1, 99, 5), (7, 0, 5)], ids=str)
def test_positions_beyond_the_text_or_inside_a_character_stop_short(line, character, offset):
    assert Positions().offset(Draft("draft", "a📈\r\nb"), Position(line, character)) == offset


def test_an_edit_past_the_limit_is_refused_and_changes_nothing():
    draft = Draft("draft", "kept")
    with pytest.raises(TruenibError, match="at most"):
        draft.replace(0, 0, "x" * LONGEST_DRAFT)
    assert draft.text == "kept"
