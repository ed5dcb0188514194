"""Rewrites a text sentence by sentence. A sentence changes only if its figures, names and meaning survive."""

from __future__ import annotations

import re

from truenib.index.language.sentences import sentence_spans
from truenib.model.drafting.author import Prompt
from truenib.server.assistant.inference import infer
from truenib.server.assistant.markup import prose_of
from truenib.server.assistant.writing.examples import EXAMPLES
from truenib.server.assistant.writing.lexicon import ATOM, vital_words
from truenib.server.assistant.writing.pen import Pen, finished, room_for
from truenib.server.assistant.writing.styles import liking
from truenib.server.assistant.writing.wording import Need, Taste, Wording

LONGEST_SENTENCE = 600
FEWEST_WORDS = 3
TEMPERATURES = (0, 0.8)
NEW_WORD = {"shorter": -2.0}  # cutting words is safer than changing them
ANY_WORD = -0.01
ADDS_NOTHING, LOSES_NOTHING = 0.85, 0.7  # the least chance that each sentence follows from the other
# A list's mark and a footnote's stay where they are. Anything with other markup, or a quotation, is left as it is.
_SENTENCE = re.compile(r"""(?:(?:[-*+•>]|\d{1,2}[.)])\s+)?(?P<words>[^\[\]<>`*_#|"“”]+?)(?:\[\^?\w+\])*""")


def rewrite(pen: Pen, text: str, style: str, taste: Taste) -> str | None:
    """None if no sentence could be changed."""
    done, prose = 0, prose_of(text)
    for start, end in sentence_spans(text):
        found = _SENTENCE.fullmatch(text, start, end) if end - start <= LONGEST_SENTENCE else None
        if not found or prose[slice(*found.span("words"))] != found["words"]:
            continue
        pen.copy(text[done : found.start("words")])
        pen.copy(_rewritten(pen, " ".join(found["words"].split()), style, taste) or found["words"])
        done = found.end("words")
    pen.copy(text[done:])
    return pen.composition.text if pen.composition.text != text else None


def _rewritten(pen: Pen, sentence: str, style: str, taste: Taste) -> str | None:
    if len(ATOM.findall(sentence)) < FEWEST_WORDS or not (room := -liking(taste, sentence)):
        return None
    wording = Wording(
        sentence, [Need(tuple(vital_words(sentence)))], novelty=NEW_WORD.get(style, ANY_WORD), taste=taste
    )
    prompt = Prompt(EXAMPLES[style], finished(sentence), most_tokens=room_for(sentence))
    for temperature in TEMPERATURES:
        text = pen.attempt(prompt, wording, temperature)
        if text and -liking(taste, text) < 0.95 * room and _means_the_same(finished(sentence), finished(text)):
            return _shaped_like(sentence, finished(text))
    return None


def _means_the_same(old: str, new: str) -> bool:
    return infer(old, new)["entailment"] >= ADDS_NOTHING and infer(new, old)["entailment"] >= LOSES_NOTHING


def _shaped_like(old: str, new: str) -> str:
    """A selection may begin or end in the middle of a sentence."""
    first = new.partition(" ")[0]
    if old[0].islower() and first.istitle() and first not in vital_words(old) and not re.match(r"I\b", first):
        new = new[0].lower() + new[1:]
    return new if old[-1] in ".!?" else new[:-1] + (old[-1] if old[-1] in ",;:" else "")
