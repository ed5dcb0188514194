"""Checks one sentence: its figures and blanks, and the words that compare or rank."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from truenib.index.language import tokens
from truenib.index.language.blanks import blank_spans
from truenib.index.language.figure import Figure
from truenib.index.language.filling import Models
from truenib.index.language.quantities import find_figures
from truenib.index.language.role import Role
from truenib.index.language.statement import read_draft_statements
from truenib.index.language.words import terms_of
from truenib.index.verify.arithmetic.question import reworded
from truenib.index.verify.claim import Claim, is_prose, read_claims, read_open_claim
from truenib.index.verify.comparatives import check_comparatives
from truenib.index.verify.consistency import check_arithmetic, check_sides, identity
from truenib.index.verify.decision import MOST_OPTIONS
from truenib.index.verify.entailment import Infer, check_wording
from truenib.index.verify.exports.records import MONEY
from truenib.index.verify.filings import newer_than
from truenib.index.verify.finding import Finding, Kind, Reason, Ties, Verdict
from truenib.index.verify.resolution import Ambiguous, Proven, Resolution
from truenib.index.verify.resolver import Resolver
from truenib.index.verify.setting import LONGEST_SENTENCE, Setting
from truenib.index.verify.superlatives import Subject, check_superlatives
from truenib.index.verify.verdicts import findings_on, wrong_direction

_FINISHED = re.compile(r"[.!][\"'”’)\s]*$")
_A_RATE = re.compile(r"\b(?:margin|rate|share|percentage|proportion|turnover|churn|occupancy|utili[sz]ation)\b")
_MOST_UNREAD = 200  # figures of one sentence that get a row

Excluded = frozenset[int]
Resolved = list[tuple[Claim, Resolution]]


@dataclass(frozen=True, slots=True)
class Checked:
    findings: tuple[Finding, ...]  # at offsets within the sentence
    figures: tuple[tuple[Hashable, Figure], ...] = ()  # those that the rest of the draft must agree with


class SentenceChecker:
    def __init__(self, resolver: Resolver, infer: Infer, ties: Ties) -> None:
        self._resolver, self._infer, self._ties = resolver, infer, ties

    def check(self, sentence: str, setting: Setting, excluded: Excluded, models: Models = ()) -> Checked:
        """`models` show how the draft writes its figures."""
        if not is_prose(sentence):
            return Checked(tuple(islice(_unread(sentence), _MOST_UNREAD)))
        claims = read_claims(sentence, setting, self._resolver.companies)
        resolved = [(claim, self._resolve(claim, excluded, models)) for claim in claims]
        found = {one.start: one for pair in resolved for one in self._findings_on(*pair, models)}
        on_words = [
            *check_arithmetic(claims, found),
            *check_sides(claims, found),
            *self._check_comparisons(sentence, setting, resolved, excluded),
        ]
        if not claims and not on_words and (finding := self._check_words(sentence, setting, excluded)):
            on_words = [replace(finding, kind=Kind.WORDING)]
        found |= {one.start: replace(one, key=" ".join(sentence.lower().split())) for one in on_words}
        for start, end in blank_spans(sentence):
            if not any(one.start <= start < one.end for one in found.values()):
                found[start] = _no_figure(sentence, start, end)
        things = [(thing, claim.statement.figure) for claim in claims if (thing := identity(claim))]
        return Checked(tuple(found.values()), tuple(things))

    def _resolve(self, claim: Claim, excluded: Excluded, models: Models) -> Resolution:
        """A bare "TK" may stand for a count, an amount or a rate. It is filled if only one of them is proven."""
        resolution, statement = self._resolver.resolve(claim, excluded, self._ties), claim.statement
        is_bare = statement.figure.is_blank and not statement.figure.unit and statement.figure.scale == 1
        if (
            not is_bare
            or statement.counted
            or statement.trail[:1] == ("of",)
            or (isinstance(resolution, Proven) and resolution.confirmed)
        ):
            return resolution
        sign = next((one.prefix for one in models if one.figure.is_money and one.prefix), "$")
        is_a_change = statement.role is Role.CHANGE
        own = statement.tokens[statement.own.start : statement.own.stop]
        named = " ".join(token.word for token in own if token.start < statement.figure.start)
        is_money = (
            is_a_change
            or bool(statement.measure and statement.measure.name != "employees")
            or MONEY & {*terms_of(named)}
        )
        blanks = [f"{sign}xx"] * bool(is_money or "cash" in named) + ["xx%"] * bool(
            is_a_change or _A_RATE.search(named)
        )
        others = filter(None, (reworded(claim, blank, {}) for blank in blanks))
        every = [resolution, *(self._resolver.resolve(other, excluded, self._ties) for other in others)]
        proven = {one.inputs[0].reading.value: one for one in every if isinstance(one, Proven)}
        if len(proven) > 1:
            return Ambiguous(tuple(one.inputs[0] for one in proven.values())[:MOST_OPTIONS])
        return next(iter(proven.values()), resolution)

    def _findings_on(self, claim: Claim, resolution: Resolution, models: Models) -> list[Finding]:
        figure, (own, *others) = claim.statement.figure, findings_on(claim, resolution, models)
        is_a_small_count = figure.in_words and not figure.unit and figure.value < 20
        is_a_marker = claim.sentence[figure.start : figure.end + 1] == f"{figure.value:g}]"  # of a footnote
        if is_a_marker or (is_a_small_count and own.reason is Reason.MISSING and not own.options):
            return []  # "two reasons" needs no source
        if own.verdict is Verdict.SUPPORTED and isinstance(resolution, Proven):
            source = resolution.inputs[0]
            values = [evidence for series in self._resolver.filings.series(claim) for evidence in series]
            if source.reading.concept and not source.expression and (newer := newer_than(values, source)):
                own = replace(own, message=f"{own.message} A newer period exists: “{newer.hit.passage.text}”")
        return [own, *others]

    def _check_comparisons(
        self, sentence: str, setting: Setting, resolved: Resolved, excluded: Excluded
    ) -> Iterator[Finding]:
        if self._resolver.is_empty or not (resolved or _FINISHED.search(sentence)):
            return
        whole = resolved[0][0] if resolved else read_open_claim(sentence, setting, self._resolver.companies)
        weigh = partial(self._resolver.weigh, excluded=excluded, ties=self._ties)
        yield from check_comparatives(whole, [claim for claim, _ in resolved], weigh)
        yield from check_superlatives(whole.sentence, partial(self._subject_of, whole, resolved, excluded))

    def _subject_of(self, whole: Claim, resolved: Resolved, excluded: Excluded, found: re.Match[str]) -> Subject | None:
        """What the nearest level is tied to. Without one, "largest" is by revenue."""
        levels = [pair for pair in resolved if pair[0].statement.role is Role.LEVEL]
        if not resolved:
            asked = f"{whole.sentence.rstrip('.! ')}, with revenue of xx."
            claim = replace(whole, sentence=asked, statement=read_draft_statements(asked)[-1], is_open=False)
            levels = [(claim, self._resolve(claim, excluded, ()))]
        if not levels:
            return None
        claim, resolution = min(levels, key=lambda pair: abs(pair[0].statement.figure.start - found.end()))
        figure = claim.statement.figure
        between = whole.sentence[min(found.end(), figure.end) : max(found.start(), figure.start)]
        if not isinstance(resolution, Proven) or re.search(r";| (?:but|while|whereas|although) ", between):
            return None
        return claim, resolution.inputs[0], self._resolver.inquiry(claim, excluded, self._ties).own.cells

    def _check_words(self, sentence: str, setting: Setting, excluded: Excluded) -> Finding | None:
        if not (stop := _FINISHED.search(sentence)):
            return None
        claim = read_open_claim(f"{sentence[: stop.start()]} by ", setting, self._resolver.companies)
        masked = claim.sentence[: stop.start()] + stop[0]
        is_plain = not any(one.kind is tokens.Kind.CONTENT or one.word == "not" for one in tokens.tokenize(masked, ()))
        if is_plain and claim.statement.direction and claim.statement.role is Role.CHANGE and not claim.may_be_a_part:
            filed = self._resolver.filings.answers(claim)
            if filed and all(one.direction == -claim.statement.direction for one in filed):
                return wrong_direction(claim, filed[0])
        return check_wording(masked, claim.company, setting, self._resolver.index, self._infer, excluded)


def _no_figure(sentence: str, start: int, end: int) -> Finding:
    message = "This blank is not for a figure that a source could give."
    return Finding(
        start, end, sentence[start:end], Verdict.UNSUPPORTED, message, reason=Reason.MISSING, kind=Kind.BLANK
    )


def _unread(sentence: str) -> Iterator[Finding]:
    message = "This sentence is too long, or has too many figures, to be checked."
    for figure in find_figures(sentence[: 10 * LONGEST_SENTENCE]):
        text = sentence[figure.start : figure.end]
        yield Finding(figure.start, figure.end, text, Verdict.UNSUPPORTED, message, reason=Reason.UNREAD)
