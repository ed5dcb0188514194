"""Cuts a suggestion short before anything that must not be volunteered, or that collides with the text around it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from truenib.index.language.words import WORD
from truenib.server.assistant.figure_guard import unsourced_figure_start

OFFENSIVE = re.compile(
    r"\w*(?:fuck|shit(?!ake)|bitch|asshole|arsehole|whore|nigg(?:er|a\b|as\b))\w*"
    r"|(?:cunt|twat|wank|slut|bastard|bollock|douche|dickhead|cocksuck|fagg|goddam|piss|raghead|towelhead|wetback)\w*"
    r"|(?:arse|ass|asse|jackass|dumbass|crap|crappy|damn|damned|dammit|cock|dick|prick|pussy|tit|fag|dyke|tranny"
    r"|trannie|retard|retarded|spastic|chink|gook|kike|spic|coon|paki|jap|wop|dago|beaner|negro|squaw)s?",
    re.IGNORECASE,
)
ALSO_NAMES = {"Dick", "Dyke", "Coon", "Coons"}
# Each set of pronouns, and the words that show that the text is about such a person.
GENDERS = [
    (
        re.compile(rf"(?:{pronouns})(?:['’]\w+)?", re.IGNORECASE),
        re.compile(rf"\b(?:{pronouns}|{cues})\b", re.IGNORECASE),
    )
    for pronouns, cues in [
        ("he|him|his|himself", "mr|sir|man|gentleman|chairman|spokesman|father|husband|son|brother"),
        ("she|her|hers|herself", "ms|mrs|madam|woman|lady|chairwoman|spokeswoman|mother|wife|daughter|sister"),
    ]
]
GENDER_REACH = 500
WORD_OR_MARK = re.compile(rf"{WORD.pattern}|\S")
LOOP_REACH = 12  # words


class Censor:
    def __init__(self, before: str, after: str) -> None:
        """`after` is the rest of the cursor's line."""
        self._before, self._after = before, after
        self._verdicts: dict[str, str] = {}

    def __call__(self, suggestion: str) -> str:
        if suggestion not in self._verdicts:
            end = min([len(suggestion), *self._objections(suggestion)])
            self._verdicts[suggestion] = suggestion[: max(end, 0)].rstrip()
        return self._verdicts[suggestion]

    @cached_property
    def _recent(self) -> tuple[list[str], str]:
        """The last whole words, and the word that the writer has begun."""
        words = list(WORD.finditer(self._before, max(0, len(self._before) - 20 * LOOP_REACH)))
        begun = ""
        if words and self._before[words[-1].end() :] in ("", "'", "’"):
            begun = self._before[words.pop().start() :]
        return [word[0].lower() for word in words], begun

    def _objections(self, suggestion: str) -> Iterator[int]:
        if (figure := unsourced_figure_start(self._before, suggestion)) is not None:
            yield figure
        earlier, begun = self._recent
        words, starts = list(earlier), [0] * len(earlier)
        following = WORD_OR_MARK.search(self._after)
        for match in WORD_OR_MARK.finditer(begun + suggestion):
            word, start = match[0], match.start() - len(begun)
            if match.end() > len(begun):
                if (OFFENSIVE.fullmatch(word) and word not in ALSO_NAMES) or self._presumes_gender(word):
                    yield start
                if following and (
                    word.lower() == following[0].lower() or (word in ".,;:!?" and following[0] in ".,;:!?")
                ):
                    yield start
            if word[0].isalnum():
                words.append(word.lower())
                starts.append(start)
                if match.end() > len(begun) and (length := _repeated_at_end(words)):
                    yield starts[-length]

    def _presumes_gender(self, word: str) -> bool:
        recent = self._before[-GENDER_REACH : len(self._before) - len(self._recent[1])]
        return any(pronoun.fullmatch(word) and not cue.search(recent) for pronoun, cue in GENDERS)


def _repeated_at_end(words: list[str]) -> int:
    """The length of a run of words that has just come twice in a row; 0 if none has."""
    return next((n for n in range(1, LOOP_REACH) if words[-n:] == words[-2 * n : -n]), 0)
