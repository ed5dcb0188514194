"""Checks a whole draft. A sentence that has not changed is not checked again."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from truenib.index.language.figure import Figure
from truenib.index.language.formatting import style_of, write
from truenib.index.language.tokens import Kind, tokenize
from truenib.index.verify.claim import Claim, is_prose, read_claims, read_open_claim
from truenib.index.verify.consistency import check_arithmetic, disagree, identity
from truenib.index.verify.entailment import Infer, check_wording
from truenib.index.verify.finding import Finding, Ties, Verdict
from truenib.index.verify.setting import LONGEST_SENTENCE, Setting, opening_of, walk
from truenib.index.verify.tables import as_printed, cell_sentences, is_rule
from truenib.index.verify.verifier import Verifier

Pause = Callable[[int], None]  # called with the offset reached before each sentence; may wait, or raise to stop
_SMALLEST_COUNT = 100  # "3 reasons" needs no source
_FINISHED = re.compile(r"[.!][\"'”’)\s]*$")


@dataclass(frozen=True, slots=True)
class _Checked:
    findings: tuple[Finding, ...]  # at offsets within the sentence
    figures: tuple[tuple[Hashable, Figure], ...] = ()  # those that the rest of the draft must agree with


class Review:
    def __init__(self, verifier: Verifier, infer: Infer, ties: Ties = Ties()) -> None:
        self._verifier, self._infer = verifier, infer
        self._sentence = lru_cache(maxsize=32768)(self._check_sentence)

    def findings(
        self, text: str, uri: str | None, exclude_uri: str | None, pause: Pause, only_at: int | None = None
    ) -> list[Finding]:
        """`text` is prose: markup has been blanked out. With `only_at`, only the sentence at that offset is checked."""
        found: dict[int, Finding] = {}
        first_given: dict[Hashable, tuple[int, str, Figure]] = {}
        for start, sentence, setting in self._sentences(text, uri, only_at):
            pause(start)
            checked = self._sentence(sentence, setting, exclude_uri)
            found |= {start + finding.start: finding.moved(start) for finding in checked.findings}
            for thing, figure in checked.figures:
                earlier_start, words, earlier = first_given.setdefault(thing, (start, sentence, figure))
                pair = [found.get(earlier_start + earlier.start), found.get(start + figure.start)]
                unsettled = all(one and one.verdict is Verdict.UNSUPPORTED for one in pair)
                if earlier_start != start and unsettled and pair[1] and disagree(earlier, figure):
                    fix = write(earlier, style_of(figure, sentence))
                    message = f"The draft disagrees with itself. Earlier it says: “{' '.join(words.split())}”"
                    found[pair[1].start] = replace(pair[1], verdict=Verdict.CONTRADICTED, message=message, fix=fix)
        return [as_printed(found[start], text) for start in sorted(found)]

    def _sentences(self, text: str, uri: str | None, only_at: int | None) -> Iterator[tuple[int, str, Setting]]:
        header = previous = ""
        companies = self._verifier.companies
        for start, end, setting in walk(text, companies, opening_of(uri, companies)):
            sentence = text[start:end].replace("\r", " ").replace("\n", " ")
            header = "" if not sentence.startswith("|") else previous if is_rule(sentence) else header
            previous = sentence
            if len(sentence) > LONGEST_SENTENCE or not (only_at is None or start <= only_at <= end):
                continue
            if sentence.startswith("|"):
                yield from ((start + shift, cell, setting) for cell, shift in cell_sentences(header, sentence))
            else:
                yield start, sentence, setting

    def _check_sentence(self, sentence: str, setting: Setting, exclude_uri: str | None) -> _Checked:
        if not is_prose(sentence):
            return _Checked(())
        claims = read_claims(sentence, setting, self._verifier.companies)
        if not claims:
            finding = self._check_words(sentence, setting, exclude_uri)
            return _Checked((replace(finding, key=" ".join(sentence.lower().split())),) if finding else ())
        found = {finding.start: finding for finding in self._check_figures(claims, exclude_uri)}
        by_sources = {finding.verdict for finding in found.values()}
        for finding in check_arithmetic(claims):
            sourced = found.get(finding.start)
            # A rate is not to blame for a wrong figure beside it, and a source may know more digits than the draft.
            if Verdict.CONTRADICTED not in by_sources and (sourced is None or sourced.verdict is Verdict.UNSUPPORTED):
                found[finding.start] = replace(finding, key=" ".join(sentence.lower().split()))
        things = [(thing, claim.statement.figure) for claim in claims if (thing := identity(claim))]
        return _Checked(tuple(found.values()), tuple(things))

    def _check_figures(self, claims: list[Claim], exclude_uri: str | None) -> Iterator[Finding]:
        for claim in claims:
            statement, figure = claim.statement, claim.statement.figure
            is_small_count = not figure.unit and figure.value < _SMALLEST_COUNT
            finding = self._verifier.judge(claim, exclude_uri, self._infer)
            if not is_small_count or finding.verdict is not Verdict.UNSUPPORTED:
                words = sorted(term for term, near in statement.closeness.items() if near > 0.75)
                yield replace(finding, key=f"{figure.value:.12g} {figure.unit} {' '.join(words)}")

    def _check_words(self, sentence: str, setting: Setting, exclude_uri: str | None) -> Finding | None:
        if not (stop := _FINISHED.search(sentence)):
            return None
        claim = read_open_claim(f"{sentence[: stop.start()]} by ", setting, self._verifier.companies)
        masked = claim.sentence[: stop.start()] + stop[0]
        is_plain = not any(token.kind is Kind.CONTENT or token.word == "not" for token in tokenize(masked, ()))
        if is_plain and claim.statement.direction and (finding := self._verifier.judge_direction(claim)):
            return finding
        return check_wording(masked, claim.company, setting, self._verifier.index, self._infer, exclude_uri)
