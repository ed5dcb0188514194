"""What to show at the cursor of one draft: a sourced figure, the suggestion being typed through, or a new one."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from truenib.index.fact import Fact
from truenib.model.suggest.suggestions import Bars, Suggestions, alternatives, confident
from truenib.server.assistant.censor import Censor
from truenib.server.assistant.draft import Draft
from truenib.server.assistant.figure_completion import figure_may_follow
from truenib.server.assistant.lookback import Lookback
from truenib.server.assistant.markup import LONGEST_LINE, in_prose
from truenib.server.assistant.predictions import DraftPredictions
from truenib.server.assistant.spelling import respelled

if TYPE_CHECKING:
    from truenib.server.assistant.session import Session

BEFORE, AFTER = 2000, 80  # the characters around the cursor that a suggestion is held against
SPELLING_REACH = 20_000
# Unasked, the index is consulted when the model expects a figure, or thinks one possible where the words call for it.
FIGURE_EXPECTED, FIGURE_POSSIBLE = 0.5, 0.02
LONGEST_KEYSTROKE = 200  # a longer edit is a paste
# Thinking ahead takes every core, so it lets the answer leave first, and lets a request that follows an edit arrive.
AFTER_ANSWER_S, AFTER_EDIT_S, AFTER_OPEN_S = 0.003, 0.03, 0.25
WORTH_READING_EARLY = 100  # characters


@dataclass(frozen=True)
class Suggestion:
    text: str
    fact: Fact | None = None  # the source, if the text is a figure


@dataclass
class _Offer:
    """A suggestion at `cursor`. It lives for as long as the writer types its own letters."""

    cursor: int
    suggestion: Suggestion
    dismissed: bool = False


class GhostText:
    def __init__(self, session: Session, draft: Draft) -> None:
        self._session, self._draft = session, draft
        self._offer: _Offer | None = None
        self._lookback = Lookback(draft)
        self._asked = False

    async def suggest(
        self, cursor: int, invoked: bool = False, stream: Callable[[str], None] | None = None
    ) -> list[Suggestion]:
        draft, version = self._draft, self._draft.version
        after = draft.between(cursor, cursor + AFTER).partition("\n")[0]
        if not self._session.settings.suggestions or after[:1].isalnum() or not self._in_prose(cursor):
            return []
        if invoked and not self._session.assistant.loaded:
            await self._session.assistant.ready()
        if not self._session.assistant.loaded or not self._is_current(version):
            return []
        self._asked = True
        if not invoked and self._offer and self._offer.cursor == cursor:
            found = [] if self._offer.dismissed else [self._offer.suggestion]
        else:
            found = await self._find(cursor, after, invoked, stream)
            if not self._is_current(version):
                return []
            self._offer = _Offer(cursor, found[0]) if found else None
        self._predictions().think_ahead(cursor, AFTER_ANSWER_S)
        return found

    def dismiss(self) -> None:
        if self._offer:
            self._offer.dismissed = True

    def rest(self) -> None:
        if self._session.assistant.loaded:
            self._session.assistant.predictions.pause(self._draft)

    def opened(self) -> None:
        """Reads the end of the draft, where writing most often goes on, while the writer does."""
        if self._may_think() and (len(self._draft) > WORTH_READING_EARLY or self._session.voice.learned):
            self._predictions().think_ahead(len(self._draft), AFTER_OPEN_S)

    def edited(self, start: int, end: int, text: str) -> None:
        self._lookback.edited(start)
        offer, self._offer = self._offer, None
        cursor = start + len(text)
        # Some editors report a keystroke as the replacement of a word, a line or the whole text.
        if offer and start <= offer.cursor and (grown := len(text) - (end - start)) > 0:
            typed = self._draft.between(offer.cursor, offer.cursor + grown)
            rest = offer.suggestion.text.removeprefix(typed)
            if offer.cursor <= end and rest and rest != offer.suggestion.text:
                cursor = offer.cursor + grown
                self._offer = _Offer(cursor, Suggestion(rest, offer.suggestion.fact), offer.dismissed)
        # An editor may not ask while its suggestion is typed through, but the model should keep up.
        if self._asked and self._may_think():
            if len(text) <= LONGEST_KEYSTROKE and self._in_prose(cursor):
                self._predictions().think_ahead(cursor, AFTER_EDIT_S)
            else:
                self.rest()

    async def _find(
        self, cursor: int, after: str, invoked: bool, stream: Callable[[str], None] | None
    ) -> list[Suggestion]:
        before = self._draft.between(cursor - BEFORE, cursor).replace("\r\n", "\n")
        if not before.strip() and not invoked:
            return []
        if invoked and (figure := await self._sourced_figure(cursor, after, expected=True)):
            return [figure]
        censor, bars = Censor(before, after), Bars.at(self._session.settings.eagerness)
        think = partial(alternatives, censor=censor) if invoked else partial(confident, bars=bars, censor=censor)
        best, texts, streamed = Suggestions(), [], ""
        async for best in self._predictions().suggestions(cursor, think, thorough=invoked):
            earlier = self._draft.between(cursor - SPELLING_REACH, cursor) if best.texts else ""
            texts = [text for text in dict.fromkeys(respelled(earlier, text) for text in best.texts) if text]
            if stream and texts and texts[0] != streamed:
                stream(streamed := texts[0])
        expected = best.figure >= FIGURE_EXPECTED
        due = expected or ((best.figure >= FIGURE_POSSIBLE or before[-1:].isdigit()) and figure_may_follow(before))
        if not invoked and due and (figure := await self._sourced_figure(cursor, after, expected)):
            return [figure]
        return list(map(Suggestion, texts))

    async def _sourced_figure(self, cursor: int, after: str, expected: bool) -> Suggestion | None:
        if any(mark.isdigit() for mark in after[:3]):
            return None
        before = self._lookback.before(cursor)
        session, uri = self._session, self._draft.uri
        figure = await asyncio.to_thread(lambda: session.figures.complete(before, uri, expected, session.checker.ties))
        return Suggestion(figure.text, figure.fact) if figure else None

    def _in_prose(self, cursor: int) -> bool:
        before = self._lookback.before(cursor)
        return in_prose(before + self._draft.between(cursor, cursor + LONGEST_LINE), len(before))

    def _is_current(self, version: int) -> bool:
        return self._draft.version == version and self._session.drafts.get(self._draft.uri) is self._draft

    def _may_think(self) -> bool:
        return self._session.settings.suggestions and self._session.assistant.loaded

    def _predictions(self) -> DraftPredictions:
        return self._session.predictions(self._draft)
