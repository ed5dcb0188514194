"""How sure the ranker must be for each verdict."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Thresholds:
    """Probabilities. bench/fit_ranker.py prints what they cost and gain."""

    support: float = 0.65
    loose: float = 0.8  # to support a reading whose period fits only loosely, or that has a rival
    rival: float = 0.2
    crowded: float = 0.35  # or the clear favourite among many cells of one table
    unrivalled: float = 0.3  # or one that accounts for all the claim's words, and has no rival
    named: float = 0.05  # or a known measure that is the claim's, word for word
    tie: float = 0.8  # of the likeliest reading's: within it two fit equally, and the digits may choose
    contradict: float = 0.88  # that the figure is a slip for the likeliest reading
    sentence: float = 0.8  # and, if that stands in a sentence, that it is meant
    complete: float = 0.965
    # For a plain sentence that is a reading's labels word for word, where nothing else comes close:
    plain_contradict: float = 0.8
    plain_complete: float = 0.85
    plain_named: float = 0.6  # either, for a known measure whose period both sides state
    option: float = 0.02
    # Of a hypothesis, printed or calculated, once it has been weighed:
    printed: float = 0.45  # to support a reading that the lookup alone supports, too
    looked_up: float = 0.7  # to support any other
    calculated: float = 0.3
    exact: float = 0.45  # from an export, whose probabilities are set by rule
    as_likely: float = 0.5  # of the likeliest's: within it the digits may choose
    conceivable: float = 0.15  # one that agrees with the figure withholds a contradiction
    contested: float = 0.4  # and so does any rival
    fill: float = 0.91  # to fill a blank with it, or contradict any figure
    slip: float = 0.85  # to contradict a figure that is a neighbouring cell's, or mistyped
    confirmed: float = 0.6  # where the lookup alone contradicts it, too
    stale: float = 0.15  # where the figure is what the same calculation gave in the last edition
