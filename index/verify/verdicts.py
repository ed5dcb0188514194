"""Holds a written figure against what was resolved, and puts the verdict into words."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from truenib.index.facts.cells import series_of
from truenib.index.language.figure import PERCENT, POINTS, Figure
from truenib.index.language.filling import Models, filled
from truenib.index.language.formatting import rounded_like, style_of, write
from truenib.index.language.intervals import name_of
from truenib.index.language.role import Role
from truenib.index.language.scenario import Scenario
from truenib.index.verify.agreement import bears_out, in_other_currency, is_negative, rules_out
from truenib.index.verify.arithmetic.working import cited, working_of
from truenib.index.verify.claim import Claim
from truenib.index.verify.consistency import direction_word, turned_round
from truenib.index.verify.direction import claimed_direction
from truenib.index.verify.evidence import Evidence, Operation
from truenib.index.verify.finding import Finding, Kind, Option, Reason, Verdict, quoted
from truenib.index.verify.resolution import Ambiguous, Missing, Proven, Resolution

_MENTIONS_SCALE = re.compile(r"thousand|illion|lakh|crore|(?<![\d,.])000|\b(?:k|m|mn|mio|tsd)\b", re.IGNORECASE)
_SOME_OTHER = "another figure"
_SCENARIOS = {Scenario.BUDGET: "budget", Scenario.FORECAST: "forecast", Scenario.TARGET: "target"}


def findings_on(claim: Claim, resolution: Resolution, models: Models = ()) -> list[Finding]:
    """The figure's own, and then one on "rose" if it fell. `models` show how the draft writes its figures."""
    if claim.statement.figure.is_blank:
        return _on_blank(claim, resolution, partial(filled, claim.statement.figure, claim.sentence, models))
    if isinstance(resolution, Proven):
        return [replace(finding, confirmed=resolution.confirmed) for finding in _against(claim, resolution)]
    return [_open(claim, resolution)]


def _on_blank(claim: Claim, resolution: Resolution, spell: Callable[[Figure], str]) -> list[Finding]:
    statement = claim.statement
    if not isinstance(resolution, Proven):
        return [_open(claim, resolution, spell)]
    value, source = resolution.value, resolution.inputs[0]
    negative = is_negative(claim, source, value)
    if statement.role is Role.CHANGE:
        negative = resolution.direction < 0 and not claimed_direction(claim, source) and not statement.against_plan
    is_false = is_turned(claim, resolution) or (statement.loss and claim.has_sign and negative is False)
    is_bounded = statement.figure.bound in ("over", "under") or value.bound in ("over", "under") or value.range_end
    if is_false or is_bounded or in_other_currency(value, statement.figure):
        fault = "would not make these words true" if is_false else "does not fit these words as it stands"
        message = f"The sources give {spell(value)}, which {fault}."
        return [replace(_open(claim, Ambiguous((source,)), spell), message=message), *turned_words(claim, resolution)]
    fix = "-" * bool(negative and not statement.loss and not statement.figure.negative) + spell(value)
    finding = _finding(claim, Verdict.UNSUPPORTED, f"The sources give {fix}.", resolution, fix)
    return [replace(finding, confirmed=resolution.confirmed)]


def wrong_direction(claim: Claim, proven: Proven) -> Finding:
    went = "fell" if claim.statement.direction > 0 else "rose"
    return with_grounds(turned_round(claim, f"By the source it {went}."), proven.inputs)


def with_grounds(finding: Finding, sources: Sequence[Evidence]) -> Finding:
    """A printed figure is quoted. A calculated one shows its working, and cites every input."""
    source = sources[0]
    if source.expression:
        working, facts = working_of(source), tuple(dict.fromkeys(one.fact for one in source.inputs))
        return replace(finding, message=f"{finding.message} {working}.".lstrip(), facts=facts, working=working)
    facts = tuple(dict.fromkeys(one.fact for one in sources if not one.expression))
    return replace(finding, message=f"{finding.message} {quoted(facts[0])}".lstrip(), facts=facts)


def _against(claim: Claim, proven: Proven) -> list[Finding]:
    statement, source = claim.statement, proven.inputs[0]
    written, value = statement.figure, proven.value
    negative = is_negative(claim, source, value)
    sign = "-" * bool(
        (negative and not statement.loss)
        or (statement.role is Role.CHANGE and written.negative and proven.direction < 0)
    )
    fix = sign + as_written(claim, value)
    says_a_loss = statement.is_negative and (written.negative or claim.has_sign)
    other_sign = (
        negative is not None
        and value.value
        and ((negative and not statement.is_negative) or (says_a_loss and not negative))
    )
    if not bears_out(value, written):
        first_reported = source.reading.restated_from
        if first_reported is not None and written.allows(abs(first_reported)):
            return [
                _finding(
                    claim,
                    Verdict.SUPPORTED,
                    f"This is the figure as first reported. It has since been restated to {fix}.",
                    proven,
                    fix,
                )
            ]
        other = _look_alike(claim, proven)  # "£400k" might round £388k, were it not the budget to the digit
        is_copied = (
            other and _is_a_version_of(source, other) and other.figure.value == written.value and not written.bound
        )
        is_ruled_out = rules_out(value, written) or (is_copied and not value.same_size(written))
        if not is_ruled_out or in_other_currency(value, written) or _scale_is_in_doubt(source, written):
            return [_close(claim, source, fix)]
        is_fixable = not (
            written.bound in ("over", "under")
            or (value.bound in ("over", "under") and not value.near)
            or (other_sign and statement.loss)
        )
        slip = _finding(claim, Verdict.CONTRADICTED, _slip(claim, proven, fix), proven, fix if is_fixable else None)
        return [replace(slip, changed=proven.was_tied), *turned_words(claim, proven)]
    if in_other_currency(value, written):
        return [_finding(claim, Verdict.CONTRADICTED, f"The source gives {fix}, in another currency.", proven, fix)]
    if value.unit == "USD" and written.is_money and written.unit != "USD":
        message = f"The source gives {fix} without saying which dollars."
        return [replace(_open(claim, Ambiguous((source,))), message=message)]
    if other_sign:
        message = f"The source's figure is {'negative' if negative else 'positive'}."
        return [_finding(claim, Verdict.CONTRADICTED, message, proven)]
    if is_turned(claim, proven):
        words = turned_words(claim, proven)
        if not words or statement.role is Role.CHANGE:
            return [_finding(claim, Verdict.CONTRADICTED, _went(claim, proven), proven), *words]
        return [_finding(claim, Verdict.SUPPORTED, "", proven), *words]
    restated = "This value is a restatement." if source.reading.restated_from is not None else ""
    return [_finding(claim, Verdict.SUPPORTED, restated, proven)]


def _scale_is_in_doubt(source: Evidence, written: Figure) -> bool:
    """The figure is a thousand times a cell whose table speaks of thousands in words that were not understood."""
    reading = source.reading
    is_scaled_up = reading.step <= 1 and any(
        written.allows(abs(reading.value) * scale) for scale in (1e3, 1e5, 1e6, 1e7)
    )
    return is_scaled_up and bool(_MENTIONS_SCALE.search(" ".join([*reading.captions, *reading.columns, *reading.rows])))


def is_turned(claim: Claim, proven: Proven) -> bool:
    """The sentence has it going the other way."""
    statement, source = claim.statement, proven.inputs[0]
    if claimed_direction(claim, source) * proven.direction >= 0:
        return False
    if statement.role is Role.CHANGE:
        return source.expression is not None or statement.against_plan == source.reading.key.against_plan
    return statement.lead[:1] == ("to",) and (
        not source.reading.concept or source.reading.key.intervals[0].months == 12
    )


def turned_words(claim: Claim, proven: Proven) -> list[Finding]:
    """A finding on "rose" or "ahead of", if that is false."""
    if not is_turned(claim, proven) or claim.statement.figure.negative or not direction_word(claim):
        return []
    return [with_grounds(turned_round(claim, _went(claim, proven)), proven.inputs)]


def _went(claim: Claim, proven: Proven) -> str:
    operands = proven.inputs[0].expression.operands if proven.inputs[0].expression else ()
    if claim.statement.against_plan or len({one.reading.key.scenario for one in operands}) > 1:
        return f"By the source it is {'above' if proven.direction > 0 else 'below'} the plan."
    if len({one.reading.key.intervals[:1] for one in operands}) == 1:
        return f"By the source it is {'higher' if proven.direction > 0 else 'lower'}."
    return f"By the source it {'rose' if proven.direction > 0 else 'fell'}."


def _slip(claim: Claim, proven: Proven, fix: str) -> str:
    source, other = proven.inputs[0], _look_alike(claim, proven)
    if proven.was_tied:
        return f"Was {_written(claim)}, now {fix}."
    if source.expression and not (other and _is_a_version_of(source, other)):
        return f"The sources work out to {fix}."
    if other is None or _SOME_OTHER in (_told_apart(source, other), _told_apart(other, source)):
        return f"The source gives {fix}."
    meant = _sentence_case(_told_apart(source, other).removesuffix(" figure"))
    return f"{_written(claim)} is {_told_apart(other, source)}. {meant} is {fix}."


def _is_a_version_of(source: Evidence, other: Evidence) -> bool:
    """The same thing, for another period or scenario."""
    mine, theirs = source.reading.key, other.reading.key
    is_alike = other.series[2:] == source.series[2:] and _is_a_row(source) == _is_a_row(other)
    return is_alike and (mine.intervals[:1], mine.scenario) != (theirs.intervals[:1], theirs.scenario)


def _look_alike(claim: Claim, resolution: Proven | Missing) -> Evidence | None:
    """Any number of figures are "less than £1.3m", and none of them is the one that was copied."""
    return None if claim.statement.figure.bound in ("over", "under") else resolution.look_alike


def _told_apart(evidence: Evidence, other: Evidence | None) -> str:
    """ "August's figure", "the budget", "the figure for North": only what differs from the other."""
    key, theirs = evidence.reading.key, other.reading.key if other else None
    labels = [
        label
        for label in (*evidence.reading.rows, *evidence.reading.columns)
        if series_of(replace(evidence.reading, rows=(label,), columns=()))
    ]
    if other:
        labels = (
            [label for label in labels if label not in (*other.reading.rows, *other.reading.columns)]
            if evidence.series[2:] != other.series[2:]
            else []
        )
    scenario = next((name for one, name in _SCENARIOS.items() if one & key.scenario), "")
    noun = (
        "variance"
        if key.against_plan
        else scenario or ("actual" if theirs and theirs.scenario != key.scenario else "figure")
    )
    period = ""
    if (
        key.intervals
        and not key.intervals[0].is_floating
        and (not theirs or [i[:3] for i in theirs.intervals[:1]] != [key.intervals[0][:3]])
    ):
        period = name_of(key.intervals[0], key.calendar)
        if (
            theirs
            and theirs.intervals
            and key.intervals[0].months == 1
            and key.intervals[0].last // 12 == theirs.intervals[0].last // 12
        ):
            period = period.removesuffix(f" {key.intervals[0].last // 12}")
    if labels or period.startswith("the "):
        return f"the {noun} for {', '.join(filter(None, [*labels[-2:], period]))}"
    return f"{period}'s {noun}" if period else f"the {noun}" if noun != "figure" else _SOME_OTHER


def _close(claim: Claim, source: Evidence, fix: str) -> Finding:
    message = f"The source gives {fix}, which neither proves this nor rules it out."
    return replace(_open(claim, Ambiguous((source,))), message=message)


def _is_a_row(evidence: Evidence) -> bool:
    return not evidence.expression or evidence.expression.operation is Operation.SUM


def _open(claim: Claim, resolution: Ambiguous | Missing, spell: Callable[[Figure], str] | None = None) -> Finding:
    spell = spell or partial(as_written, claim)
    options = tuple(
        Option(spell(one.figure), cited(one), one.cell_id, one.row_id if _is_a_row(one) else "")
        for one in resolution.options
    )
    facts = tuple(dict.fromkeys(option.fact for option in options))
    if isinstance(resolution, Ambiguous) and resolution.disputed:
        given = " and ".join(f"{option.text} in {option.fact.source.title}" for option in options)
        reason, message = Reason.DISPUTED, f"The sources disagree: {given}."
    elif isinstance(resolution, Ambiguous):
        which = "which figure" if options[1:] else "whether this figure"
        reason, message = Reason.AMBIGUOUS, f"The words do not settle {which} of the sources is meant."
    elif resolution.unread:
        reason, message = Reason.UNREAD, "It may stand in a table whose scale or layout could not be read."
    else:
        reason, message = Reason.MISSING, resolution.gap or "No source was found for this figure."
        if other := _look_alike(claim, resolution):
            message += f" {_written(claim)} is {_told_apart(other, None)}, in {other.fact.source.title}."
    return replace(_finding(claim, Verdict.UNSUPPORTED, message), facts=facts, reason=reason, options=options)


def _finding(
    claim: Claim, verdict: Verdict, message: str, proven: Proven | None = None, fix: str | None = None
) -> Finding:
    figure = claim.statement.figure
    key = f"{figure.value:.12g} {figure.unit} {' '.join(claim.naming)}"
    finding = Finding(
        figure.start,
        figure.end,
        _written(claim),
        verdict,
        message,
        fix=fix,
        key=key,
        exact=proven.value.value if proven and fix else None,
        subject=claim.subject,
        wording=claim.wording,
        kind=Kind.BLANK if figure.is_blank else Kind.FIGURE,
        tie=(claim.identity, proven.inputs[0].cell_id)
        if proven and (proven.was_tied or verdict is Verdict.SUPPORTED)
        else None,
    )
    return with_grounds(finding, proven.inputs) if proven else finding


def _written(claim: Claim) -> str:
    figure = claim.statement.figure
    return claim.sentence[figure.start : figure.end]


def as_written(claim: Claim, value: Figure) -> str:
    written = claim.statement.figure
    value = rounded_like(value, written) if value.unit in (PERCENT, POINTS) and value.error else value
    style = style_of(written, claim.sentence)
    if style and not 1e-2 < written.value / (value.value or 1) < 1e2:  # the scale was the mistake
        style = replace(style, figure=replace(written, value=min(written.value, written.scale * 999)))
    elif style and written.scale == 1e3:  # "£980k" is put right as "£1,001k"
        style = replace(style, figure=replace(written, value=max(written.value, 1e6)))
    elif written.scale == 1 < value.step and not written.value % value.step:  # the draft, too, writes thousands out
        value = replace(value, step=1, scale=1)
    return write(replace(value, unit=value.unit if value.kind else written.unit), style)


def _sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]
