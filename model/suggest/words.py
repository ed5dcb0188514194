"""Which words may come next, from what the model has said so far. Typed letters only filter: they cost no step."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from truenib.model.suggest.tree import Node
from truenib.model.suggest.window import LONGEST_WORD, Window

NEGLIGIBLE = 0.02
LETTER_CHANCE = 0.12  # that a word which goes on does so with a given letter
SHORTEST_STEM = 5  # with its space: "rate" is a useful start for "rates", but "in" is none for "increase"
WHOLE_ENOUGH = 0.15  # a stem that is seldom a word by itself is a fragment


@dataclass
class Word:
    """The rest of a word, or the next word or mark of punctuation."""

    text: str
    node: Node
    whole: float  # the chance that it is exactly right
    stem: float  # the chance that it is right, but for an ending that the writer will add


@dataclass
class Outlook:
    typed: str
    floor: float
    words: list[Word] = field(default_factory=list)  # likeliest first
    leads: list[tuple[float, Node]] = field(default_factory=list)  # unknown nodes, by the chance of being typed
    unknown: float = 0.0  # the chance that the typed letters have already gone past all that is known
    figure: float = 0.0  # the chance that a figure comes next
    typed_bits: float = 0.0  # how unexpected the typed letters were


@dataclass
class _Front:
    """One way to spell the typed letters: the tokens up to `node`, then a token that starts with `rest`."""

    node: Node
    rest: str
    chance: float
    places: slice


def look(window: Window, node: Node, typed: str, new_word: bool = False, floor: float = NEGLIGIBLE) -> Outlook:
    """The words, down to a chance of `floor`, that follow `node` and the letters typed after it.

    With `new_word`, the word at `node` is taken to have ended.
    """
    vocabulary = window.decoder.vocabulary
    fronts, unknown, spaces = _spellings(window, node, typed)
    total = spaces + sum(chance for chance, _ in unknown)
    for front in fronts:
        chances = window.chances(front.node)[front.places]
        total += front.chance * (window.ends_word(node) if new_word else float(chances.sum()))
        if not front.rest.strip():
            spaces += front.chance * float(np.einsum("i,i", chances, vocabulary.starts_figure[front.places]))
    if total <= 0:
        return Outlook(typed, floor)
    outlook = Outlook(typed, floor, figure=spaces / total, typed_bits=-math.log2(total))
    outlook.leads = [(chance / total, lead) for chance, lead in unknown]
    outlook.unknown = sum(chance for chance, _ in outlook.leads)
    found: dict[str, Word] = {}
    for front in fronts:
        front.chance /= total
        _collect(window, outlook, found, front, "", False if new_word else None)
    outlook.words = sorted(found.values(), key=lambda word: -word.whole - word.stem)
    return outlook


def _spellings(window: Window, node: Node, typed: str) -> tuple[list[_Front], list[tuple[float, Node]], float]:
    """The known spellings; the chances of those that run into an unknown node; and that of a space as its own token."""
    vocabulary = window.decoder.vocabulary
    fronts, unknown, spaces = [], [], 0.0
    waiting = [(node, typed, 1.0)]
    while waiting:
        node, rest, chance = waiting.pop()
        if not node.known:
            goes_on = (1 - window.ends_word(node)) * LETTER_CHANCE ** len(rest) if rest[:1].strip() else 1.0
            unknown.append((chance * goes_on, node))
            continue
        places = vocabulary.starting_with(rest)
        if rest and rest in vocabulary.token_of:  # that token is followed below
            places = slice(places.start + 1, places.stop)
        fronts.append(_Front(node, rest, chance, places))
        for length in range(1, len(rest) + 1):
            if (token := vocabulary.token_of.get(rest[:length])) is not None:
                through = chance * float(window.chances(node)[vocabulary.place_of[token]])
                if rest[:length] != " ":
                    waiting.append((node.child(token), rest[length:], through))
                elif rest == " ":
                    spaces += through
    return fronts, unknown, spaces


def _collect(
    window: Window, outlook: Outlook, found: dict[str, Word], front: _Front, begun: str, continuing: bool | None
) -> None:
    """Adds the words that go on from `begun`. `continuing` admits only tokens that do, or do not, join it."""
    vocabulary = window.decoder.vocabulary
    chances = window.chances(front.node)
    for place in (
        np.flatnonzero(chances[front.places] > outlook.floor / max(front.chance, 1e-30)) + front.places.start
    ).tolist():
        token = int(vocabulary.token_at[place])
        piece = vocabulary.pieces[token]
        text = begun + piece[len(front.rest) :]
        if continuing not in (None, bool(vocabulary.continues_word[place])) or vocabulary.starts_figure[place] > len(
            begun
        ):
            continue
        if not piece.strip() or not piece.isprintable() or "\ufffd" in piece or len(text) > LONGEST_WORD:
            continue
        node, chance = front.node.child(token), front.chance * float(chances[place])
        if not node.known:
            outlook.leads.append((chance, node))
        in_word = piece[-1].isalnum()
        whole = chance * (window.ends_word(node) if in_word else piece[-1] not in "'’")
        stem = whole
        if in_word and len(begun + piece) >= SHORTEST_STEM:
            stem = front.chance * float(chances[vocabulary.starting_with(piece)].sum())
        if whole > WHOLE_ENOUGH * max(stem, chance) and whole > (found[text].whole if text in found else 0):
            found[text] = Word(text, node, whole, stem)
        if node.known and chance - whole > outlook.floor:
            _collect(window, outlook, found, _Front(node, "", chance, slice(0, len(vocabulary))), text, True)
