"""Key points to prose, a sentence at a time: constrain the model, verify the sentence, and repair what fails."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from truenib.index.language.sentences import sentence_spans
from truenib.model.drafting.author import Prompt, Turn
from truenib.server.assistant.inference import infer
from truenib.server.assistant.writing.examples import EXAMPLES
from truenib.server.assistant.writing.lexicon import content_words, spelled_out
from truenib.server.assistant.writing.pen import Pen, finished, room_for
from truenib.server.assistant.writing.wording import FORBIDDEN, Need, Wording

NEW_WORD = -2.0  # a word of the model's own must be this much likelier, in logits, than one that it was given
PASTED = -2.0  # against opening with the notes' own first word, which tends to leave them a fragment
SAME_SUBJECT = 1.5  # for going on with the subject that the kind of text usually has
LEEWAY = 2
STEERED_POINTS, FREE_POINTS = 2, 12  # in one reply
WORDS_A_POINT = 3  # so many words count as one point, when points are grouped into sentences
# A sentence with new words must be shown to follow. One without can only have been put together wrongly.
FOLLOWS, MAY_FOLLOW, CONTRADICTS = 0.7, 0.05, 0.5
_LABELLED = re.compile(r"(?P<label>[^\W\d][\w /&'’-]{0,30}?) *: +(?P<value>.+)")
_BULLET = re.compile(r"^\s*(?:[-*•·]|\d{1,2}[.)])\s+")
_ASK = re.compile(r"^[Aa]sk (?=(?:if|whether|wh\w+|how|about) )")  # said to the drafter, and not to the reader
_ONLY_MONEY = re.compile(r"[$€£][\d$€£,.k –-]+")
_SUBJECTS = {"product": "It", "job": "You", "ad": "We"}
_YES, _NO = re.compile(r"y(?:es)?|true", re.IGNORECASE), re.compile(r"no?|false|none", re.IGNORECASE)
_PLACING = ("near", "from", "until", "by", "before", "after", "not", "without")


@dataclass(frozen=True)
class Point:
    label: str
    value: str

    @classmethod
    def read(cls, text: str) -> Point:
        text = _ASK.sub("please let me know ", spelled_out(_BULLET.sub("", " ".join(text.split()))))
        if not (labelled := _LABELLED.fullmatch(text)):
            return cls("", text)
        label, value = labelled["label"], labelled["value"]
        if _YES.fullmatch(value.rstrip(".")):
            return cls("", label)
        return cls("", f"not {label}") if _NO.fullmatch(value.rstrip(".")) else cls(label, value)

    def __str__(self) -> str:
        return f"{self.label}: {self.value}" if self.label else self.value

    @property
    def weight(self) -> float:
        return 0 if self.label.lower() == "name" else max(1, len(self.value.split()) / WORDS_A_POINT)

    def needs(self) -> Iterator[Need]:
        # "Oak" says "material" by itself. "High" does not say "price range", nor "Leeds" "near".
        label = content_words(self.label)
        if len(label) > 1 or self.label.lower() in _PLACING:
            yield Need(tuple(label), spare=len(label) // 2)
        yield Need(tuple(content_words(self.value)))


def write_points(pen: Pen, points: Sequence[Point], kind: str) -> None:
    speaker = _Speaker(pen, kind)
    if kind == "job":
        points = [Point("salary", point.value) if _ONLY_MONEY.fullmatch(str(point)) else point for point in points]
    if kind == "email":
        pen.keep("Hello,\n\n")
    at_once = STEERED_POINTS if pen.author.is_steered else FREE_POINTS
    for group in _groups(points, at_once, one_each=kind in ("email", "report", "job")):
        speaker.say(group)
    if kind == "email":
        pen.keep("\n\nKind regards,")


def likely_kind(points: Sequence[Point]) -> str:
    """Attributes and short phrases describe a thing. Anything longer is something to report."""
    return "product" if 2 * sum(point.weight <= 1 for point in points) > len(points) else "report"


class _Speaker:
    """Says points one group after another, as sentences of the same text."""

    def __init__(self, pen: Pen, kind: str) -> None:
        self._pen, self._examples = pen, EXAMPLES[kind]
        self._earlier: list[Turn] = []
        self._subject = _SUBJECTS.get(kind)

    def say(self, points: Sequence[Point]) -> None:
        if not any(point.weight for point in points):  # a name, with nothing to say of it
            self._pen.keep(finished(points[0].value))
        elif text := self._attempt(points, strict=False) or self._attempt(points, strict=True):
            self._earlier.append((_notes(points), text))
            self._pen.keep(text)
        elif len(points) > 1:
            self.say(points[: (len(points) + 1) // 2])
            self.say(points[(len(points) + 1) // 2 :])
        else:
            self._pen.keep(finished(str(points[0])))  # the writer's own words are never wrong

    def _attempt(self, points: Sequence[Point], strict: bool) -> str | None:
        """A strict sentence only puts joining words between those that it was given."""
        notes = _notes(points)

        def opening(before: str, word: str) -> float:
            if before.strip():
                return 0.0
            if notes.startswith(word.lower()):
                return PASTED
            return SAME_SUBJECT if self._earlier and word == self._subject else 0.0

        needs = [need for point in points for need in point.needs()]
        leeway = (0 if strict else LEEWAY) if self._pen.author.is_steered and not sentence_spans(notes)[1:] else None
        wording = Wording(notes, needs, novelty=FORBIDDEN if strict else NEW_WORD, taste=opening, leeway=leeway)
        prompt = Prompt(self._examples, notes, tuple(self._earlier), "", tuple(map(str, points)), room_for(notes))
        if not (text := self._pen.attempt(prompt, wording, 0 if strict else None)):
            return None
        verdict = infer(finished(notes), text := finished(text))
        least = FOLLOWS if wording.new_words(text) else MAY_FOLLOW
        return text if verdict["entailment"] >= least and verdict["contradiction"] < CONTRADICTS else None


def _notes(points: Sequence[Point]) -> str:
    return "; ".join(str(point).rstrip(".;") for point in points)


def _groups(points: Sequence[Point], at_once: int, one_each: bool) -> Iterator[list[Point]]:
    """Short points share a sentence. A model that can be trusted with many gets them together."""
    group: list[Point] = []
    size = 0.0
    for point in points:
        weight = point.weight and max(point.weight, 2 * one_each)
        if size and size + weight > at_once:
            yield group
            group, size = [], 0
        group.append(point)
        size += weight
    if group:
        yield group
