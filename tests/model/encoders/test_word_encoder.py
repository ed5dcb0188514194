import numpy as np

from truenib.model.encoders.word_encoder import WordEncoder


def test_a_text_gives_the_same_whatever_was_encoded_before():
    text, words = "Sales rose 4% to $9 million", [(0, 5), (6, 10)]
    asked = [(text, words, focus) for focus in (None, (11, 13), (17, 27), None)]
    encoder = WordEncoder(print)
    in_turn = [encoder.encode([one])[0] for one in asked]
    at_once = WordEncoder(print).encode([("Revenue", [(0, 7)], None), *asked])[1:]
    for one, other in zip(in_turn, at_once, strict=True):
        np.testing.assert_allclose(np.hstack(one), np.hstack(other), atol=1e-4)
    assert not in_turn[3][1].any() and not np.allclose(in_turn[1][1], in_turn[2][1])
