"""The stretch of a draft that the model sees: from a fixed start up to the cursor."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

import numpy as np

from truenib.model.decoder.decoder import Decoder
from truenib.model.decoder.engine import Floats, Ints, softmax
from truenib.model.memory.phrases import LONGEST_MATCH, Phrases
from truenib.model.suggest.mixing import Memory
from truenib.model.suggest.tree import Job, Node, TokenTree

LONGEST_WORD = 40
BEGUN_WORD = re.compile(r" ?(?:[^\W\d]+(?:['’][^\W\d]*)?)?\Z")
BACKSPACE_TOKENS = 4  # chances are kept this far back
JUDGED_TOKENS = 24  # so many recent tokens tell how well the model knows the language


class Window:
    def __init__(self, decoder: Decoder, memory: Memory, start: int, preamble: Sequence[int] = ()) -> None:
        self.decoder, self.memory, self.start = decoder, memory, start
        self.tree = TokenTree(decoder.vocabulary.start_token)
        self.typed = ""  # the word begun at the cursor, with its space; it is not on the spine
        self._preamble = list(preamble)
        self._head: str | None = None
        self._settled: tuple[str, list[int]] = ("", [])
        self._phrases = Phrases(np.zeros(0, np.int32))

    @property
    def anchor(self) -> Node:
        return self.tree.spine[-1]

    def move(self, text: str) -> None:
        """`text` runs from the window's start to the cursor."""
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        begun = BEGUN_WORD.search(text, max(0, len(text) - LONGEST_WORD))
        assert begun
        head, self.typed = text[: begun.start()], begun[0]
        if head != self._head:
            if self.anchor.known:
                self.bits_per_character()  # notes the surprises while their chances are still there
                self.tree.prune(BACKSPACE_TOKENS)
            self._head = head
            tokens = self._encode(head, self.typed)
            self.tree.follow(self._preamble + tokens)
            self._phrases = Phrases(self.memory.fold([self.tree.spine[0].token, *tokens]))

    def remember(self, memory: Memory, forget: bool) -> None:
        self.memory = memory
        for node in self.tree.spine[0].subtree() if forget else ():
            node.chances = node.ends_word = None

    def chances(self, node: Node) -> Floats:
        if node.chances is None:
            assert node.logits is not None
            node.chances, node.logits = self.memory.mix(node.logits, self._context(node), self._phrases), None
        return node.chances

    def ends_word(self, node: Node) -> float:
        if not node.known:
            return float(self.decoder.word_ends[node.token])
        if node.ends_word is None:
            node.ends_word = 1 - float(np.einsum("i,i", self.chances(node), self.decoder.vocabulary.continues_word))
        return node.ends_word

    def bits_per_character(self) -> float:
        """How much the last words surprised the model. Zero while there are too few to tell."""
        vocabulary, bits, characters = self.decoder.vocabulary, 0.0, 0
        for node in self.tree.spine[2 + len(self._preamble) :][-JUDGED_TOKENS:]:
            if node.surprise is None and (parent := node.parent) and parent.known:
                if parent.logits is None:
                    chance = self.chances(parent)[vocabulary.place_of[node.token]]
                else:
                    chance = softmax(parent.logits)[node.token]
                node.surprise = -math.log2(chance + 1e-12)
            # Figures and punctuation are hard to foresee in any language.
            if node.surprise is not None and (piece := vocabulary.pieces[node.token]).strip(" \ufffd").isalpha():
                bits, characters = bits + node.surprise, characters + len(piece)
        return bits / characters if characters >= 2 * JUDGED_TOKENS - 8 else 0.0

    def typed_path(self) -> list[Node]:
        """The nodes that the begun word would be, if it ended here."""
        path = [self.anchor]
        for token in self.decoder.vocabulary.encode(self.typed) if self.typed.strip() else ():
            path.append(path[-1].child(token))
        return path

    def guesses_after(self, node: Node, most: int) -> list[Node]:
        """The writer's own phrases, as a chain for the model to verify in one step."""
        chain = [node]
        while len(chain) <= most and (token := self.memory.guess(self._context(chain[-1]), self._phrases)) is not None:
            if not re.fullmatch(r" ?[^\s\d$]+", self.decoder.vocabulary.pieces[token]):
                break
            chain.append(chain[-1].child(token))
        return chain[1:]

    def job(self, wanted: Sequence[Node], read: int) -> Job | None:
        """The next step towards knowing what follows these nodes. It reads at most `read` tokens of context."""
        unread = self.tree.unread
        judged = self.tree.spine[-JUDGED_TOKENS:]
        if len(unread) > read:
            return self.tree.job(unread[:read], [node for node in unread[:read] if node in judged])
        wanted = [node for node in dict.fromkeys([*unread[-JUDGED_TOKENS:], *wanted]) if not node.known]
        wanted = [node for node in wanted if node.position < self.decoder.positions]
        run = dict.fromkeys(unread)
        for node in wanted:
            missing = [node]
            while (parent := missing[-1].parent) and parent.slot is None and parent not in run:
                missing.append(parent)
            run.update(dict.fromkeys(reversed(missing)))
        return self.tree.job(sorted(run, key=lambda node: node.position), wanted) if wanted else None

    def _context(self, node: Node) -> Ints:
        tokens: list[int] = []
        ancestor: Node | None = node
        while ancestor and len(tokens) < 2 * LONGEST_MATCH:  # twice, because numbers fold
            tokens.append(ancestor.token)
            ancestor = ancestor.parent
        return self.memory.fold(tokens[::-1])

    def _encode(self, head: str, typed: str) -> list[int]:
        """Codes only what is new. No token spans the gap before a space that follows a word."""
        encode = self.decoder.vocabulary.encode
        settled, tokens = self._settled if head.startswith(self._settled[0] + " ") else ("", [])
        gap = head.rfind(" ")
        if gap > len(settled) and not head[gap - 1].isspace():
            settled, tokens = self._settled = head[:gap], tokens + encode(head[len(settled) : gap])
        rest = head[len(settled) :]
        if rest[-2:].isspace() and len(rest) > 1 and not typed.startswith(" "):
            return tokens + encode(rest[:-1]) + encode(rest[-1])  # as a run of blank lines is split before a word
        return tokens + encode(rest)
