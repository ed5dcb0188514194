"""Which calculation a sentence asks for, and with what it compares. Only its words are read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise, takewhile

from truenib.index.language.figure import PERCENT, POINTS, TIMES
from truenib.index.language.lists import word_lists
from truenib.index.language.role import AGAINST_PLAN, CHANGES, DIFFERENCES, DIRECTIONS, INTENDED, Role
from truenib.index.language.scenario import scenario_named
from truenib.index.language.statement import read_draft_statements
from truenib.index.language.tokens import HEDGES, Kind, Token, word_class
from truenib.index.verify.claim import Claim


def cue_words(name: str) -> frozenset[str]:
    return frozenset(word_lists("arithmetic")["words"][name].split())


COMPARERS, GAINING, LOSING = map(cue_words, ("comparers", "gaining", "losing"))
_REMAINDERS, _AVERAGES = cue_words("remainders"), word_class("averages")
_CHANGING = word_class("changing") | word_class("bettered") | word_class("missed") | GAINING | LOSING
ARITHMETIC_WORDS = (
    cue_words("compounding")
    | _CHANGING
    | CHANGES
    | DIFFERENCES
    | AGAINST_PLAN
    | _REMAINDERS
    | _AVERAGES
    | INTENDED
    | COMPARERS
)
_DETERMINERS = frozenset({"a", "an", "the", "its", "our", "their", "his", "her", "we", "had", "was", "what"})
_PER = frozenset({"per", "a", "an", "each", "every", "apiece"})
_SHARES = frozenset({"share", "proportion", "percentage", "percent", "cent"})


class Ask(Enum):
    CHANGE = auto()  # "up 7% on last year", "£73k ahead of budget", "3 times as many as"
    REMAINDER = auto()  # "£85k is left"
    SHARE = auto()  # "40% of revenue"
    RATE = auto()  # "£4.60 a passenger", "an average of 585"


@dataclass(frozen=True, slots=True)
class Question:
    ask: Ask
    against: tuple[Token, ...]  # the phrase that names the second operand
    dropped: tuple[Token, ...]  # the words without which the sentence would give the first
    is_explicit: bool = True  # otherwise the figure may as well be printed somewhere
    is_from_a_plan: bool = False


def questions_in(claim: Claim) -> Iterator[Question]:
    statement, (left, right, rest) = claim.statement, _parts(claim)
    unit, words = statement.figure.unit, {token.word for token in (*left, *right)}
    is_multiple = unit == TIMES and bool(words & {"as", "than", "that", "those", "the"})
    if statement.role is Role.BASE or statement.figure.range_end:
        return
    is_compounded = unit == PERCENT and any(token.word in ("compound", "cagr") for token in statement.tokens)
    if statement.role is Role.CHANGE or unit == POINTS or is_multiple or is_compounded:
        yield _change(claim, left, right, rest)
        return
    if any(token.word in GAINING | LOSING for token in left[-3:]) or words & AGAINST_PLAN:
        yield replace(_change(claim, left, right, rest), is_explicit=False)
    if unit == PERCENT:
        yield _share(claim, left, right)
    elif rate := _rate(left, right):
        yield rate
    elif cues := [token for token in (*left, *right) if token.word in _REMAINDERS]:
        yield Question(Ask.REMAINDER, (*left, *right), tuple(cues), is_explicit=False)


def reworded(claim: Claim, blank: str, changes: dict[Token, str]) -> Claim | None:
    """The claim with a blank in its figure's place, and other words in the place of these."""
    figure = claim.statement.figure
    edits = {(token.start, token.end): words for token, words in changes.items()} | {(figure.start, figure.end): "\0"}
    sentence = claim.sentence
    for (start, end), words in sorted(edits.items(), reverse=True):
        sentence = sentence[:start] + words + sentence[end:]
    sentence = re.sub(r" (?=[,.])", "", " ".join(sentence.split()))
    start, sentence = sentence.index("\0"), sentence.replace("\0", blank)
    statement = next((one for one in read_draft_statements(sentence) if one.figure.start == start), None)
    return replace(claim, sentence=sentence, statement=statement) if statement else None


def as_level(claim: Claim, question: Question, blank: str, keeps_phrase: bool = False) -> Claim | None:
    """ "Cash fell by £5k on June" becomes "Cash was £xx", which asks for the first operand."""
    left = _parts(claim)[0]
    changes = dict.fromkeys((one for one in question.dropped if not (keeps_phrase and one in question.against)), "")
    kept = [token for token in left if token not in changes]
    verb = next((token for token in reversed(left) if token in changes), None)
    if verb and kept and question.ask is Ask.CHANGE and not any(token.kind is Kind.VERB for token in kept):
        changes[verb] = "was" if verb.start > kept[0].start else ""
    for token in claim.statement.tokens:
        if token.word in ("compound", "cagr"):  # "at a compound annual rate of"
            changes |= {
                one: "" for one in left if one.start >= token.start and (one.word == "rate" or one.period.is_bare)
            }
        if (token.period.months or 0) > 12 and token.period.year and question.ask is Ask.CHANGE:
            changes[token] = f"in {token.period.year}"
    return reworded(claim, blank, changes)


def is_plan(token: Token) -> bool:
    return bool(scenario_named([token.word])) or token.word in INTENDED or token.word in AGAINST_PLAN


def _parts(claim: Claim) -> tuple[Sequence[Token], Sequence[Token], Sequence[Token]]:
    """Its clause on either side of the figure, and the rest of the sentence."""
    tokens, own = claim.statement.tokens, claim.statement.own
    place = next(nth for nth in own if tokens[nth].start == claim.statement.figure.start)
    return tokens[own.start : place], tokens[place + 1 : own.stop], tokens[own.stop :]


def _change(claim: Claim, left: Sequence[Token], right: Sequence[Token], rest: Sequence[Token]) -> Question:
    tokens = claim.statement.tokens
    against = _compared(right, 8) or _compared(left, len(left)) or _compared_later(rest)
    if not against and tokens[0].word in ("compared", "against", "versus", "relative", "since"):
        against = list(takewhile(lambda token: token.word != "," and not token.figure, tokens))
    if not against and claim.statement.lead[:1] in (("or",), ("(",)):  # "up 5% on last year, or £20k"
        against = _compared(tokens[: claim.statement.own.start], len(tokens))
    cues = [
        t for t in (*left, *right[:4]) if t.kind in DIRECTIONS or t.word in ARITHMETIC_WORDS - COMPARERS - _AVERAGES
    ]
    cues += (token for token in (*left, *right) if token.word in ("over", "as") and token not in against)
    cues += takewhile(lambda token: token.word in HEDGES | {"by", "of", "a", "an"}, reversed(left))
    cues += (after for token, after in pairwise(left) if token.word in CHANGES and after.word == "in")
    is_a_miss = not against and any(token.word in ("over", "under", "ahead", "behind", "short") for token in right[-1:])
    is_a_miss |= [token.word for token in against[:2]] == ["than", "we"] and not {"@", "did"} & {
        t.word for t in against
    }
    return Question(
        Ask.CHANGE, tuple(against), (*cues, *against), is_from_a_plan=is_a_miss or any(map(is_plan, against))
    )


def _compared(tokens: Sequence[Token], reach: int) -> list[Token]:
    """ "than in June", "ahead of budget", "beat its goal"."""
    for place, token in enumerate(tokens[:reach]):
        following = [one for one in tokens[place + 1 : place + 6] if one.word not in _DETERMINERS | {"of"}]
        leads_to_a_plan = any(map(is_plan, following[:2])) and following[0].word not in ("in", "for")
        leads_to_a_period = any(one.kind is Kind.PERIOD and (one.period.months or 0) <= 12 for one in following[:3])
        is_a_side = token.word in ("above", "below", "behind", "ahead", "short", "beat", "beating", "exceeded")
        if (
            token.word in ("than", "since")
            or (token.word == "as" and any(one.word == "as" for one in tokens[max(0, place - 4) : place]))
            or (token.word in COMPARERS and (leads_to_a_plan or leads_to_a_period))
            or (
                token.word == "on"
                and (tokens[place - 1].word in DIFFERENCES if place else "last" in {t.word for t in following})
            )
            or (token.word in DIFFERENCES | _CHANGING and leads_to_a_plan and tokens[place + 1].word != "than")
            or (is_a_side and following and following[0].word != "by")
        ):
            return _phrase(tokens[place:])
    return [token for token in tokens if token.word in AGAINST_PLAN]


def _phrase(tokens: Sequence[Token]) -> list[Token]:
    """Up to its end. In "over budget in June", June is the figure's own period."""
    phrase: list[Token] = []
    for token in tokens:
        has_its_noun = any(is_plan(one) or one.kind is Kind.PERIOD for one in phrase)
        starts_anew = token.word in ("in", "for", "at", "during", "across", "because", "as", "after", "thanks", "so")
        is_last_year = phrase and phrase[-1].kind is Kind.PERIOD and not phrase[-1].period.year and token.word == "in"
        if token.word == "by" or token.figure or (phrase and token.kind is Kind.BOUNDARY and token.word != "with"):
            break
        if has_its_noun and (starts_anew or (token.kind is Kind.PERIOD and is_plan(phrase[-1]))) and not is_last_year:
            break
        phrase.append(token)
    return phrase


def _compared_later(rest: Sequence[Token]) -> list[Token]:
    """Past the level: "rose 5% to £4m compared with last year"."""
    skipped = ("to", "at", ",", "or", "(", ")", "#", "in", "for", "the", "@", *HEDGES - {"over"})
    for place, token in enumerate(rest):
        if token.word in COMPARERS:
            return _phrase(rest[place:]) if token.word != "on" else _compared(rest[place:], 1)
        if token.word not in skipped:
            break
    return []


def _share(claim: Claim, left: Sequence[Token], right: Sequence[Token]) -> Question:
    tokens, whole = claim.statement.tokens, list[Token]()
    if right and right[0].word == "of":
        ends = (Kind.VERB, Kind.PERIOD, *DIRECTIONS)
        opening = list(takewhile(lambda token: token.kind is Kind.PERIOD or token.word in _DETERMINERS, right[1:]))
        whole = [
            *right[: 1 + len(opening)],
            *takewhile(lambda token: token.kind not in ends, right[1 + len(opening) :]),
        ]
        whole = whole[: -1 if whole[-1].word in ("in", "for") else None]
        whole = list(takewhile(lambda t: not (t.word == "the" and t is whole[-1]), whole))
    for place, token in enumerate(left[:-1] if not whole else ()):
        if token.word in _SHARES and left[place + 1].word == "of":
            whole = list(takewhile(lambda token: token.kind is Kind.FILLER or bool(token.terms), left[place:]))
    dropped = (*whole, *(token for token in left if token.word in _SHARES))
    if tokens[0].word in ("of", "among", "amongst", "out") or (not whole and tokens[0].word == "in"):
        whole += takewhile(lambda token: token.word != "," and token.start < claim.statement.figure.start, tokens)
    return Question(Ask.SHARE, tuple(whole), dropped, is_explicit=False)


def _rate(left: Sequence[Token], right: Sequence[Token]) -> Question | None:
    averages = [token for token in (*left, *right) if token.word in _AVERAGES]
    for side, reach, words in ((right, 4, _PER), (left, len(left), {"per", "each", "every"})):
        if (place := next((nth for nth, one in enumerate(side[:reach]) if one.word in words), None)) is not None:
            nouns = takewhile(lambda one: bool(one.terms) or one.word in ("@", "year", "of", "we"), side[place + 1 :])
            per = (side[place], *list(nouns)[:3])
            is_for = place and side[place - 1].word in ("for", "in")
            if per[1:] or per[0].word in ("each", "apiece"):
                return Question(Ask.RATE, per, (*per, *averages, *side[place - bool(is_for) : place]), False)
    return Question(Ask.RATE, (), tuple(averages), is_explicit=False) if averages else None
