"""Checks a draft against a library. Every method blocks, and any thread may call it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from truenib.index.verify.finding import Finding, Verdict
from truenib.model.decoder.engine import softmax
from truenib.model.prepared import ModelError, Report
from truenib.model.priority import yield_to_keystrokes
from truenib.server.assistant.evidence import evidence_of
from truenib.server.assistant.library import Library
from truenib.server.assistant.markup import prose_of
from truenib.server.assistant.own_figures import OwnFigures

if TYPE_CHECKING:
    from truenib.index.verify.review import Review
    from truenib.index.verify.verifier import Verifier
    from truenib.model.encoders.cross_encoder import CrossEncoder

NLI_MODEL = "cross-encoder/nli-deberta-v3-small"
WITHOUT_NLI = "Claims without figures are not checked."


class Checker:
    def __init__(self, library: Library, report: Report = lambda _: None) -> None:
        self.report = report
        self._library = library
        self._own = OwnFigures(library.folder / "own-figures")
        self._review = lru_cache(maxsize=1)(self._new_review)
        self._loading = threading.Lock()
        self._nli: CrossEncoder | ModelError | None = None

    @staticmethod
    def prepare(report: Report) -> None:
        """Fetches the inference model now, so that the first check needs no network. It is loaded when needed."""
        from truenib.model.encoders.cross_encoder import prepare_cross_encoder

        try:
            prepare_cross_encoder(NLI_MODEL, report)
        except ModelError as error:
            report(f"{WITHOUT_NLI} {error}")

    def check(self, text: str, uri: str | None, progress: Callable[[int], None] = lambda _: None) -> list[Finding]:
        """`progress` hears the offset reached, and may raise to stop. What was done by then is kept for next time."""
        return self._findings(text, uri, progress, None)

    def finding_at(self, text: str, offset: int, uri: str | None) -> Finding | None:
        findings = self._findings(text, uri, lambda _: None, offset)
        return next((finding for finding in findings if finding.start <= offset <= finding.end), None)

    def mark_own(self, text: str, start: int, end: int, uri: str | None) -> None:
        """Silences what was said about the figures in a span, wherever they are said of the same thing."""
        for finding in self.check(text, uri):
            if finding.start <= end and start <= finding.end and finding.verdict is not Verdict.SUPPORTED:
                self._own.add(finding)

    def _findings(self, text: str, uri: str | None, progress: Callable[[int], None], at: int | None) -> list[Finding]:
        def pause(offset: int) -> None:
            progress(offset)
            yield_to_keystrokes()

        verifier, own_uri = evidence_of(self._library).for_draft(uri)
        findings = self._review(verifier).findings(prose_of(text), uri, own_uri, pause, at)
        return self._own.without([replace(finding, text=text[finding.start : finding.end]) for finding in findings])

    def _new_review(self, verifier: Verifier) -> Review:
        from truenib.index.verify.review import Review

        return Review(verifier, self._infer)

    def _infer(self, premise: str, claim: str) -> dict[str, float]:
        from truenib.model.encoders.cross_encoder import CrossEncoder

        with self._loading:
            if self._nli is None:
                try:
                    self._nli = CrossEncoder(NLI_MODEL, self.report)
                except ModelError as error:  # offline, say: figures can still be checked
                    self._nli = error
                    self.report(f"{WITHOUT_NLI} {error}")
        if isinstance(self._nli, ModelError):
            return {}
        chances = softmax(self._nli.logits([(premise, claim)])[0]).tolist()
        return dict(zip(map(str.lower, self._nli.labels), chances, strict=True))


@cache
def checker_of(library: Library) -> Checker:
    return Checker(library)
