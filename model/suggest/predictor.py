"""Suggestions for one draft. It decides which steps to run, and leaves running them to a scheduler."""

from __future__ import annotations

from collections.abc import Sequence

from truenib.model.decoder.decoder import Decoder
from truenib.model.suggest.context import Context
from truenib.model.suggest.mixing import Memory
from truenib.model.suggest.suggestions import wishes
from truenib.model.suggest.tree import Job, Node

WORTH_A_STEP = 0.12  # a node this likely to be needed is run before the next key
WORTH_A_PLACE = 0.02  # and one this likely goes along, if the step has room
LONGEST_GUESS = 6


class Predictor:
    def __init__(self, decoder: Decoder, memory: Memory, preamble: Sequence[int] = ()) -> None:
        self.context = Context(decoder, memory, preamble)
        self._pace = decoder.engine.pace

    def job_for(self, needs: Sequence[Node]) -> Job | None:
        """A step that a writer is waiting for."""
        window = self.context.window
        guesses = window.guesses_after(needs[-1], self._pace.guesses - len(needs)) if needs else []
        return window.job([*needs, *guesses], self._pace.read)

    def job_ahead(self, guessing: bool = True) -> Job | None:
        """The step most worth running between keys. None once there is nothing to do until the next."""
        window = self.context.window
        if len(window.tree.unread) > self._pace.background_read:
            return window.job([], self._pace.read)
        likely = wishes(window, WORTH_A_PLACE) if guessing else []
        if likely and likely[0][0] >= WORTH_A_STEP:
            chance, node = likely[0]
            guesses = window.guesses_after(node, LONGEST_GUESS) if chance > 0.5 else []
            others = [node for _, node in likely[1 : max(1, self._pace.guesses - len(guesses))]]
            sure = [node for chance, node in likely if chance >= 1]
            if job := window.job([*sure, node, *guesses, *others], self._pace.read):
                return job
        return self.context.renewal()
