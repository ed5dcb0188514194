"""Carries dismissals over from format 1, as their figures are seen again.

Format 1 kept a digest of the verdict and either the sentence, or "{value} {unit} {terms}" with the stems that its
parser found close to the figure. A digest cannot be converted, so this tries each set of stems that it may have been.
`format_1.toml` holds that parser's vocabulary, which must not follow today's word lists.
"""

from __future__ import annotations

import hashlib
import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import Stemmer

from truenib.index.language.quantities import find_figures
from truenib.index.language.sentences import sentence_at
from truenib.index.verify.finding import Finding, Verdict
from truenib.server.assistant.checking.marks import Marks

_MOST_WORDS, _MOST_AT_ONCE = 12, 7  # at most 3,302 sets for a figure
_WORD = re.compile(r"[^\W\d_][\w&]*(?:['’]s\b)?|&")
_TERM = re.compile(r"\d+|[^\W\d_]+(?:&[^\W\d_]+)?\d*")
_DIGIT = re.compile(r"\d")
_HEADER_ROW = re.compile(r"^ *(\|.*)\n *\|[|:\- ]+\r?$", re.MULTILINE)
_LONGEST_TABLE = 20_000  # characters
# The old verdicts whose dismissal holds today. What was a contradiction may now be a hint; the reverse is news.
_HOLDING = {
    Verdict.UNSUPPORTED: (Verdict.UNSUPPORTED, Verdict.CONTRADICTED),
    Verdict.CONTRADICTED: (Verdict.CONTRADICTED,),
}


class Match(NamedTuple):
    digest: str  # of format 1
    key: str  # the finding's, today
    verdict: Verdict  # what was dismissed


class _Wording(NamedTuple):
    sentence: str
    start: int  # of the finding, in the sentence
    end: int
    scales: tuple[float, ...] = (1,)  # those that it may have had from elsewhere


class _Word(NamedTuple):
    start: int
    terms: frozenset[str]
    is_measure: bool


def find_matches(prose: str, findings: Sequence[Finding], old: set[str], pause: Callable[[], None]) -> list[Match]:
    digests, matches = frozenset(old), []
    for finding in (finding for finding in findings if finding.verdict in _HOLDING):
        pause()
        is_slip = finding.verdict is Verdict.CONTRADICTED and not finding.facts
        for found, verdict in _recognised(_wording(prose, finding), is_slip, finding.verdict, digests):
            matches.append(Match(found, finding.key, verdict))
    return matches


def carry_over(marks: Marks, matches: Sequence[Match]) -> None:
    for match in [match for match in matches if match.digest in marks.format_1]:
        for verdict in {match.verdict, Verdict.UNSUPPORTED}:
            marks.dismiss(match.key, verdict)
    marks.format_1 -= {match.digest for match in matches}


def _wording(prose: str, finding: Finding) -> _Wording:
    start, end = sentence_at(prose, finding.start)
    sentence, at = prose[start:end].replace("\r", " ").replace("\n", " "), finding.start - start
    length = finding.end - finding.start
    if not sentence.startswith("|"):
        return _Wording(sentence, at, at + length)
    # A cell was read as "{heading} {label} was {cell}", in the scale that its header gave.
    headers = _HEADER_ROW.findall(prose, max(0, start - _LONGEST_TABLE), start)
    cells, column = sentence.split("|"), sentence.count("|", 0, at)
    heading = "".join(headers[-1].split("|")[column : column + 1]) if headers else ""
    lead = f"{heading} {cells[1]} was "
    at += len(lead) - sentence.rfind("|", 0, at) - 1
    return _Wording(lead + cells[column], at, at + length, (1, 1e3, 1e6, 1e9))


@lru_cache(maxsize=16384)
def _recognised(
    wording: _Wording, is_slip: bool, today: Verdict, digests: frozenset[str]
) -> tuple[tuple[str, Verdict], ...]:
    return tuple(
        (found, verdict)
        for key in _possible_keys(wording, is_slip)
        for verdict in _HOLDING[today]
        if (found := hashlib.sha256(f"{verdict} {key}".encode(errors="replace")).hexdigest()[:32]) in digests
    )


def _possible_keys(wording: _Wording, is_slip: bool) -> Iterator[str]:
    """`is_slip`: the draft's own arithmetic contradicts it."""
    sentence, start, end, scales = wording
    figures = find_figures(sentence)
    # A finding on "rose" had the key of the figure that follows it.
    figure = next((figure for figure in figures if start < figure.end), None)
    # The sentence keyed claims in words and rates of change. It must not silence the other figures there.
    if figure is None or end <= figure.start or figure.unit == "%" or is_slip:
        yield " ".join(sentence.lower().split())
    if figure is None:
        return
    # Today's parser knows more numbers in words, such as "a third". They were plain words then.
    spans = [(one.start, one.end) for one in figures if one is figure or _DIGIT.search(sentence, one.start, one.end)]
    words = [word for word in _words(sentence) if not any(first <= word.start < last for first, last in spans)]
    near = _nearest(words, figure.start, [first for first, _ in spans if first < figure.start])
    amounts = [f"{abs(figure.value) * scale:.12g} {figure.unit}" for scale in scales]
    for count in range(min(len(near), _MOST_AT_ONCE) + 1):
        for chosen in combinations(near, count):
            terms = " ".join(sorted(frozenset().union(*chosen)))
            yield from (f"{amount} {terms}" for amount in amounts)


def _nearest(words: list[_Word], at: int, earlier_figures: list[int]) -> list[frozenset[str]]:
    """The likeliest first. A figure with no subject of its own took the words of the two before it."""

    def before(offset: int) -> list[_Word]:
        return [word for word in reversed(words) if word.start < offset]

    left, right = before(at), [word for word in words if word.start > at]
    ranked = [*left[:3], *right[:2]]
    for offset in earlier_figures[:-3:-1]:
        ranked += [*before(offset)[:2], *[word for word in words if word.start > offset][:1]]
    ranked += [*left[3:4], *right[2:3], *(word for word in left if word.is_measure), *left[4:6], *right[3:5], *left]
    return list(dict.fromkeys(word.terms for word in ranked))[:_MOST_WORDS]


def _words(sentence: str) -> Iterator[_Word]:
    """Those that had terms. A measure had the terms of its usual name."""
    silent, _, measures = _vocabulary()
    found = list(_WORD.finditer(sentence))
    written = [re.sub(r"['’]s$", "", word[0].lower()) for word in found]
    keys, longest, first = [_name_key(word) for word in written], max(map(len, measures)), 0
    while first < len(found):
        names = (tuple(keys[first : first + count]) for count in range(longest, 0, -1))
        name = next((name for name in names if name in measures), ())
        if terms := measures[name] if name else written[first] not in silent and _terms(written[first]):
            yield _Word(found[first].start(), terms, bool(name))
        first += len(name) or 1


def _name_key(word: str) -> str:
    return word if word in ("sales", "earnings", "comps", "payables", "receivables") else word.removesuffix("s")


def _terms(text: str) -> frozenset[str]:
    return _stems(text, _vocabulary()[1])


def _stems(text: str, stop_words: frozenset[str]) -> frozenset[str]:
    folded = (unicodedata.normalize("NFKD", word).casefold() for word in _TERM.findall(text))
    words = ("".join(letter for letter in word if letter.isalnum() or letter == "&") for word in folded)
    return frozenset(Stemmer.Stemmer("english", 0).stemWords([word for word in words if word not in stop_words]))


@cache
def _vocabulary() -> tuple[frozenset[str], frozenset[str], dict[tuple[str, ...], frozenset[str]]]:
    """The words that had no terms, the stop words, and the terms of each name of a measure."""
    lists = tomllib.loads(Path(__file__).with_name("format_1.toml").read_text("utf-8"))
    stop_words = frozenset(lists["stop_words"].split())
    measures = {
        tuple(map(_name_key, _WORD.findall(spelling.lower()))): _stems(usual, stop_words)
        for usual, others in lists["measures"].items()
        for name in [usual, *re.split(r",\s+", others.strip())]
        for spelling in (name, name.replace("-", ""))
        if name
    }
    return frozenset(lists["silent_words"].split()), stop_words, measures
