import sqlite3

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from truenib.model.memory.phrases import LONGEST_MATCH, NumberFolding, Phrases
from truenib.model.memory.writing import Writing, WritingError

RUNS = st.lists(st.integers(0, 2), min_size=1, max_size=120)


def matches_by_brute_force(tokens, context):
    for end in range(1, len(tokens)):
        length = 0
        while length < min(end, len(context), LONGEST_MATCH) and tokens[end - 1 - length] == context[-1 - length]:
            length += 1
        if length:
            yield tokens[end], length


@given(RUNS, RUNS, st.booleans())
def test_every_occurrence_is_found_with_its_length(tokens, context, sort):
    phrases = Phrases(np.array(tokens, np.int32))
    found = (phrases.sort() if sort else phrases).continuations(np.array(context, np.int32))
    assert sorted(zip(*found, strict=True)) == sorted(matches_by_brute_force(tokens, context))


def test_the_longest_match_is_found_among_many_short_ones():
    tokens = np.random.default_rng(0).integers(0, 4, 100_000, np.int32)
    following, lengths = Phrases(tokens).sort().continuations(tokens[5000:5020])
    assert (following[lengths.argmax()], lengths.max()) == (tokens[5020], LONGEST_MATCH)


def test_a_phrase_matches_across_a_changed_figure(decoder, tmp_path):
    vocabulary, writing = decoder.vocabulary, Writing(tmp_path / "writing")
    fold = NumberFolding(vocabulary)
    writing.learn("report", "Sales rose to $1,204.5 million thanks to exports.")
    following, lengths = writing.phrases(vocabulary, fold).continuations(
        fold(vocabulary.encode(" rose to $87 million"))
    )
    assert (vocabulary.pieces[following[0]], lengths[0]) == (" thanks", 5)


def test_forgetting_leaves_no_trace_in_the_file(decoder, tmp_path):
    vocabulary, writing = decoder.vocabulary, Writing(tmp_path / "writing")
    secret = "The confidential acquisition target manufactures turbines. " * 300
    writing.learn("secret", secret)
    writing.learn("kept", "The weather was mild.")
    writing.phrases(vocabulary, NumberFolding(vocabulary))
    traces = [b"confidential acquisition", np.array(vocabulary.encode(secret)[1:5], np.int32).tobytes()]
    assert all(trace in (tmp_path / "writing").read_bytes() for trace in traces)
    writing.forget(["secret"])
    assert not any(trace in file.read_bytes() for trace in traces for file in tmp_path.iterdir())
    assert writing.uris() == ["kept"]


def test_learning_a_text_again_replaces_it(decoder, tmp_path):
    vocabulary, writing = decoder.vocabulary, Writing(tmp_path / "writing")
    for text in ("We ship apples", "We ship pears"):
        writing.learn("note", text)
        following, _ = writing.phrases(vocabulary, NumberFolding(vocabulary)).continuations(
            np.array(vocabulary.encode(" ship"))
        )
        assert following.tolist() == vocabulary.encode(text.removeprefix("We ship"))[:1]


def test_a_file_from_a_newer_version_is_refused(tmp_path):
    sqlite3.connect(tmp_path / "writing").execute("PRAGMA user_version = 99").connection.close()
    with pytest.raises(WritingError, match="newer truenib"):
        Writing(tmp_path / "writing").learn("note", "text")
