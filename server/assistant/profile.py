"""All that is private to one user. Sessions reach it only through their own profile."""

from __future__ import annotations

from collections.abc import Callable

from truenib.model.decoder.vocabulary import Vocabulary
from truenib.model.memory.writing import MOST_CHARACTERS
from truenib.server.assistant.allowance import MOST_LEARNED_CHARACTERS, Allowance
from truenib.server.assistant.checking import Checker, checker_of
from truenib.server.assistant.home import Home
from truenib.server.assistant.learning import Learning
from truenib.server.assistant.library import Library
from truenib.server.assistant.users import User
from truenib.server.assistant.voice import Voice

HangUp = Callable[[bool], None]  # ends one connection; hears whether its token is revoked


class Profile:
    def __init__(self, home: Home, user: User | None = None) -> None:
        """Without a `user` of a team, it is that of the home's owner, who may do anything."""
        self.home, self.user = home, user
        self.learning = Learning(home, MOST_LEARNED_CHARACTERS if user else MOST_CHARACTERS)
        self.allowance = Allowance(limited=bool(user))
        self._connections: set[HangUp] = set()
        self._voice: Voice | None = None
        self._checkers: dict[Library, Checker] = {}

    def voice(self, vocabulary: Vocabulary) -> Voice:
        if self._voice is None or self._voice.vocabulary is not vocabulary:
            self._voice = Voice(self.learning.writing, vocabulary)
        return self._voice

    def checker(self, library: Library) -> Checker:
        if not self.user:
            return checker_of(library)
        if library not in self._checkers:
            self._checkers[library] = checker_of(library).for_writer(self.home.folder)
        return self._checkers[library]

    def arrive(self, hang_up: HangUp) -> None:
        self.allowance.connections.take()
        self._connections.add(hang_up)

    def leave(self, hang_up: HangUp) -> None:
        self.allowance.connections.used -= 1
        self._connections.remove(hang_up)
        if self.user and not self._connections:  # memory goes to those who are here
            self._voice, self._checkers = None, {}

    def disconnect(self, revoked: bool) -> None:
        for hang_up in list(self._connections):
            hang_up(revoked)
