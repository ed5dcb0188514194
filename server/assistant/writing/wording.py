"""Holds a reply to what was given: every needed word in it, and no figure, name or praise of its own."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from truenib.index.language.quantities import find_figures
from truenib.index.language.sentences import is_at_full_stop
from truenib.server.assistant.figure_guard import unsourced_figure_start
from truenib.server.assistant.writing.lexicon import (
    ATOM,
    DIRECTIONS,
    HARMLESS,
    NEGATION,
    is_decisive,
    is_never_added,
    is_period,
    is_quantity,
    is_year,
    meaning,
)

Taste = Callable[[str, str], float]  # what a style adds to the logit of a word, given the text before it

# What steering adds to a logit.
FORBIDDEN = -math.inf
NEEDED = 2.0  # a word that has yet to be said
OUT_OF_TURN = -0.5  # one that passes over another
REPEATED = -4.0  # one that has been said often enough
RECASED = -3.0  # one given in small letters, among capitals, and now made to look like a name
EARLY = -5.0  # a full stop with words still to come, or a word before the "not" that it was given after

_MARKS = re.compile(r"""[^\w .,;:!?'’()&/+°$€£¥₹₩%¢–-]|_""")
_OPENS_SENTENCE = re.compile(r"""(?:^|[.!?])[ "“(]*$""")


@dataclass(frozen=True)
class Need:
    """Words that a reply must hold in some form, all but `spare` of them."""

    words: tuple[str, ...]
    spare: int = 0


@dataclass(frozen=True)
class _Progress:
    said: Counter[str]  # by meaning
    numbers: list[str]
    unsaid: list[str]
    turn: int  # how many of the ordered words have been said without a gap
    is_complete: bool


class Wording:
    def __init__(
        self,
        given: str,
        needs: Sequence[Need] = (),
        context: str = "",
        novelty: float = 0.0,
        taste: Taste = lambda before, word: 0.0,
        leeway: int | None = None,
    ) -> None:
        """A reply takes its numbers from `given`, in their order. `context` lends it words and names, but no numbers.

        `novelty` is added to the logit of any other word. At zero the reply is free prose, which need not hold
        every number and may take any side.

        With a `leeway`, the reply is one sentence, and no needed word comes more than so many places before its turn.
        A small model that leaves a word behind tacks it on in the end, with whatever nonsense that takes.
        """
        self._given, self._needs, self._novelty, self._taste = given, needs, novelty, taste
        atoms = ATOM.findall(given)
        lent = [atom for atom in ATOM.findall(context) if not is_quantity(atom) and not is_decisive(atom)]
        self._numbers = [atom for atom in atoms if atom[0].isdigit()]
        self._words = {atom.lower() for atom in (*atoms, *lent) if not atom[0].isdigit()}
        self._allowance = Counter(map(meaning, atoms)) | Counter(set(map(meaning, lent)))
        self._small = set(filter(str.islower, atoms)) if any(map(str.istitle, atoms)) else set()
        self._negated = {meaning(second) for first, second in pairwise(atoms) if meaning(first) == NEGATION and novelty}
        self._leeway = leeway
        certain = {meaning(word) for need in needs if not need.spare for word in need.words}
        self._order = [] if leeway is None else [each for each in dict.fromkeys(map(meaning, atoms)) if each in certain]
        self._progress = lru_cache(maxsize=64)(self._read)

    def bias(self, text: str, piece: str) -> float:
        if any(mark not in self._given or mark in "\r\n" for mark in _MARKS.findall(piece)):
            return FORBIDDEN
        if piece.isspace() and not (self._numbers_due(self._progress(text).numbers) or not self._given.isascii()):
            return FORBIDDEN  # a lone space leads to a number; with none due, the model would go on mid-word
        start, whole = text.rfind(" ") + 1, text + piece  # the last word may not be over
        total = 0.0
        if self._stops_early(text, piece):
            total = EARLY if self._leeway is None else FORBIDDEN
        for atom in ATOM.finditer(whole, start):
            word, before, rest = atom[0], whole[: atom.start()], whole[atom.end() :]
            progress = self._progress(before)
            if word[0].isdigit():
                due, may_go_on = self._numbers_due(progress.numbers), rest in ("", ".", ",", ":", "/")
                if word not in due and not (may_go_on and any(number.startswith(word + rest) for number in due)):
                    return FORBIDDEN
                if self._novelty and atom.start() >= len(text):
                    total += max(self._needed(number, progress) for number in due if number.startswith(word))
            elif atom.end() >= len(text):
                total += self._score(word, not rest, before, progress)
                if total == FORBIDDEN:
                    return total
                if begun := text[atom.start() :]:  # its first pieces have been counted
                    total -= self._score(begun, True, before, progress)
        return total

    def may_end(self, text: str) -> bool:
        return self._progress(text).is_complete

    def must_end(self, text: str) -> bool:
        return is_at_full_stop(text) and self.may_end(text)

    def accepts(self, text: str) -> bool:
        """All that can be told from the words. Only inference can tell whether they still mean the same."""
        theirs, ours = _amounts(self._given), _amounts(text)
        same_amounts = ours == theirs if self._novelty else ours <= theirs
        same_amounts &= not self._novelty or all(map(_plays_same_part, _leads(self._given), _leads(text)))
        if not self._novelty and not any(map(is_quantity, ATOM.findall(self._given))):
            same_amounts &= unsourced_figure_start("", text) is None  # it knows phrases, such as "a quarter of"
        return same_amounts and self.may_end(text) and self.bias("", f"{text} ") != FORBIDDEN

    def new_words(self, text: str) -> list[str]:
        words = ATOM.findall(text)
        return [word for word in words if word.lower() not in HARMLESS and meaning(word) not in self._allowance]

    def _numbers_due(self, said: list[str]) -> list[str]:
        """Years keep their order and so do other numbers, but a year may move past them."""
        due = []
        for years in (True, False):
            given, done = ([n for n in each if is_year(n) == years] for each in (self._numbers, said))
            due += given[len(done) : len(done) + 1]
        return due

    def _stops_early(self, text: str, piece: str) -> bool:
        if text[-1:].isdigit():  # this point may be a decimal one: the piece after it will tell
            return False
        sentence = text if re.search(r"\d\.$", text) and not piece[:1].isdigit() else text + piece
        return is_at_full_stop(sentence) and not self.may_end(sentence)

    def _score(self, word: str, unfinished: bool, before: str, progress: _Progress) -> float:
        return self._fitness(word, unfinished, before, progress) + self._taste(before, word)

    def _fitness(self, word: str, unfinished: bool, before: str, progress: _Progress) -> float:
        lower, sense = word.lower(), meaning(word)
        waiting = [each for each in progress.unsaid if meaning(each) == sense]
        if lower in HARMLESS and not waiting:
            return 0.0
        has_capital = word != lower and not (word.istitle() and _OPENS_SENTENCE.search(before[-8:]))
        if has_capital and word.istitle() and lower in self._small:
            return RECASED
        if sense in self._negated and not progress.said[NEGATION]:
            return EARLY
        if sense not in self._allowance:
            if not (unfinished and any(each.startswith(lower) for each in self._words)):
                refused = has_capital or is_never_added(word) or (self._novelty and is_decisive(word))
                return FORBIDDEN if refused else self._novelty
            waiting = [each for each in progress.unsaid if each.lower().startswith(lower)]
        if waiting:
            return max(self._needed(each, progress) for each in waiting)
        return REPEATED if progress.said[sense] >= max(self._allowance[sense], 1 if self._novelty else 2) else 0.0

    def _needed(self, word: str, progress: _Progress) -> float:
        if self._leeway is None or meaning(word) not in self._order or is_period(word):
            return NEEDED
        ahead = self._order.index(meaning(word)) - progress.turn
        return NEEDED if ahead <= 0 else OUT_OF_TURN if ahead <= self._leeway else FORBIDDEN

    def _read(self, text: str) -> _Progress:
        atoms = ATOM.findall(text)
        said, numbers = Counter(map(meaning, atoms)), [atom for atom in atoms if atom[0].isdigit()]
        missing = [[word for word in need.words if meaning(word) not in said] for need in self._needs]
        is_complete = (
            bool(atoms)
            and all(len(words) <= need.spare for words, need in zip(missing, self._needs, strict=True))
            and (sorted(numbers) == sorted(self._numbers) if self._novelty else set(numbers) <= set(self._numbers))
        )
        turn = next((place for place, each in enumerate(self._order) if each not in said), len(self._order))
        unsaid = [word for words in missing for word in words if not word[0].isdigit()]
        return _Progress(said, numbers, unsaid, turn, is_complete)


def _amounts(text: str) -> set[tuple[float, str, bool]]:
    measured = (figure for figure in find_figures(text) if figure.unit or figure.scale != 1 or figure.negative)
    return {(figure.value, figure.unit, figure.negative) for figure in measured}


def _leads(text: str) -> list[str]:
    """The word before each number that is no year."""
    atoms = ["", *(atom.lower() for atom in ATOM.findall(text) if atom[0].isalnum() and atom != "about")]
    return [lead for lead, atom in pairwise(atoms) if atom[0].isdigit() and not is_year(atom)]


def _plays_same_part(given: str, written: str) -> bool:
    """To rise by 4 is not to rise to 4, and "up 4%" is not "up to 4%"."""
    if given in ("from", "to", "by"):
        return written == given
    return meaning(given) not in DIRECTIONS or written not in ("from", "to")
