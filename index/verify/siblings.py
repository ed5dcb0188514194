"""Signs that a source's sentence is the claim's sibling: the same words around the figure of something else.

Reports say one thing in one way for each segment, contract and period. Where the right sentence is missing, its
siblings are the best matches, and only what differs can tell them from it.
"""

from __future__ import annotations

import math
import re
from functools import lru_cache

from truenib.index.language.periods import YEAR
from truenib.index.language.statement import FAR, Statement
from truenib.index.language.words import terms_of
from truenib.index.verify.candidates import Candidate
from truenib.index.verify.claim import Claim

_WORD = re.compile(r"[a-z]+|\d[\d,.]*")
_TOTAL = re.compile(r"\btotal\b[^,;%$€£]{0,100}\Z", re.IGNORECASE)
_SEVERAL_YEARS = re.compile(rf"{YEAR}(?:[-–]| (?:and|to|through) (?:\w+ )?){YEAR}")
_WORKED_OUT = frozenset(terms_of("average mean median ratio proportion sum combined cumulative"))


def sibling_features(
    claim: Claim, candidate: Candidate, only_mine: dict[str, float], only_theirs: dict[str, float]
) -> dict[str, float]:
    """`only_mine` and `only_theirs` are the terms that the other has nothing like, by their weight for the figure."""
    mine, theirs = claim.statement, candidate.statement
    copied = _share_copied(claim, candidate)
    my_word, their_word = max(only_mine.values(), default=0), max(only_theirs.values(), default=0)
    clashes = _clashes(mine, theirs)
    return {
        "word_missing": my_word,
        "their_word_missing": their_word,
        "word_swapped": min(my_word, their_word),
        "name_missing": not mine.names.isdisjoint(only_mine),
        "total_of_part": their_word * bool(_TOTAL.search(claim.sentence, 0, mine.figure.start)),
        "loss_differs": mine.loss != theirs.loss and not candidate.in_table,
        "figures_clash": math.log1p(clashes),
        # Whoever copies a sentence and slips in a figure leaves its words and its other figures alone.
        "copy_with_word_added": copied * bool(only_mine),
        "copy_with_word_swapped": copied * bool(only_mine and only_theirs),
        "copy_with_figures_clashing": copied * bool(clashes),
    }


def _share_copied(claim: Claim, candidate: Candidate) -> float:
    my_runs, their_runs = _runs(claim.sentence), _runs(candidate.sentence)
    return len(my_runs & their_runs) / (min(len(my_runs), len(their_runs)) + 2)


def is_worked_out(claim: Claim, candidate: Candidate) -> bool:
    """The average of a row, or its total over several years, is none of its figures."""
    mine = claim.statement
    total = _TOTAL.search(claim.sentence, 0, mine.figure.start)
    if total and _SEVERAL_YEARS.search(total[0]) and not mine.others:  # or there would be a figure for each
        return True
    words = _WORKED_OUT - candidate.statement.closeness.keys() - candidate.context
    return any(mine.closeness.get(term, 0) > FAR for term in words)


def _clashes(mine: Statement, theirs: Statement) -> int:
    """How many of the claim's other figures have a counterpart in the source with another value."""
    my_own = [one for one in mine.others if not any(map(one.agrees_with, (theirs.figure, *theirs.others)))]
    their_own = [one for one in theirs.others if not any(map(one.agrees_with, mine.others))]
    kinds = {one.kind for one in my_own} & {one.kind for one in their_own}
    return min(sum(one.kind in kinds for one in figures) for figures in (my_own, their_own))


@lru_cache(maxsize=8192)
def _runs(sentence: str) -> frozenset[int]:
    """Each three words in a row, with all numbers alike."""
    words = ["#" if word[0].isdigit() else word for word in _WORD.findall(sentence.lower())]
    return frozenset(map(hash, zip(words, words[1:], words[2:], strict=False)))
