"""How likely each token is to be a whole word, asked of the model once.

With this table a word can be offered the moment its first letters are typed, with no step to see whether it goes on.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from truenib.model.decoder.engine import Cache, Engine, Floats, Step, sequence_step, softmax
from truenib.model.decoder.vocabulary import Vocabulary

NEUTRAL_CONTEXT = "It was about the"
COMMONEST = 16_000  # tokenizers number their tokens roughly by frequency; rarer words get their step when they come up
AT_ONCE = 256
UNKNOWN = 0.5


def measure_word_ends(engine: Engine, vocabulary: Vocabulary, report: Callable[[str], None]) -> Floats:
    words = [token for token, piece in enumerate(vocabulary.pieces) if piece[:1] == " " and piece[1:].isalpha()]
    words = words[:COMMONEST]
    context = [vocabulary.start_token, *vocabulary.encode(NEUTRAL_CONTEXT)]
    cache, shared = Cache(), len(context)
    engine.run([sequence_step(cache, context, 0, [])])
    ends = np.full(len(vocabulary), UNKNOWN, np.float32)
    continues = vocabulary.continues_word[vocabulary.place_of]
    for start in range(0, len(words), AT_ONCE):
        report(f"Studying the vocabulary: {start / len(words):.0%}")
        tokens = words[start : start + AT_ONCE]
        visible = np.hstack([np.ones((len(tokens), shared), bool), np.eye(len(tokens), dtype=bool)])
        step = Step(cache, tokens, [shared] * len(tokens), visible, list(range(len(tokens))), list(range(shared)))
        ends[tokens] = 1 - softmax(engine.run([step])[0][:, : len(vocabulary)]) @ continues
    # A capitalised word at the start of a line, or after a bracket, ends as it does after a space.
    for token in words:
        if (bare := vocabulary.token_of.get(vocabulary.pieces[token][1:])) is not None:
            ends[bare] = ends[token]
    return ends
