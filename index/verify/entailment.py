"""What only a natural language inference model can tell: whether a claim without a figure holds."""

from __future__ import annotations

import re
from collections.abc import Callable

from truenib.index.language.attribution import main_period
from truenib.index.language.periods import NO_PERIOD
from truenib.index.language.sentences import sentence_spans
from truenib.index.language.tokens import Kind, tokenize
from truenib.index.search.companies import Company
from truenib.index.search.fact_index import FactIndex
from truenib.index.search.timing import reported_period
from truenib.index.store.records import Hit
from truenib.index.verify.finding import Finding, Verdict, quoted
from truenib.index.verify.setting import Setting

Infer = Callable[[str, str], dict[str, float]]  # premise and claim to the probability of each label

# An NLI model calls any two sentences on different things a contradiction, so it sees only those on the same thing.
_SHARED_WORDS = 0.7
_WORDS_TO_DIFFER = 2  # even in a short sentence
_SURE = 0.95
_FEWEST_TERMS = 2
_POINTERS = frozenset({"a", "an", "the", "this", "these", "it", "its", "we", "our"})
_HYPOTHETICAL = re.compile(r"\?|\b(?:if|may|might|could|would|whether|unless|should)\b", re.IGNORECASE)


def check_wording(
    sentence: str, company: Company | None, setting: Setting, index: FactIndex, infer: Infer, excluded: frozenset[int]
) -> Finding | None:
    """`sentence` has a pronoun in place of the company."""
    terms = _terms(sentence)
    if len(terms) < _FEWEST_TERMS or _HYPOTHETICAL.search(sentence):
        return None
    period = main_period(sentence).within(next(iter(setting.periods[::-1]), NO_PERIOD))
    companies = [company] if company else []
    own_names = _terms(" ".join(company.names)) if company else set()
    names, enough = _names(sentence), max(_FEWEST_TERMS, min(_SHARED_WORDS * len(terms), len(terms) - _WORDS_TO_DIFFER))
    alike: list[tuple[float, str, Hit]] = []
    for hit in index.search(sentence, 8, companies=companies, strict=False):
        text = hit.passage.text
        if (
            hit.passage.is_tabular
            or hit.document.id in excluded
            or (company is None and index.company_of(hit.document))
        ):
            continue
        for source in (text[start:end] for start, end in sentence_spans(text)):
            theirs = _terms(source)
            if (shared := len(terms & theirs)) < enough or _HYPOTHETICAL.search(source):
                continue
            on_time = not period.conflicts_with(main_period(source).within(reported_period(hit.document)))
            if on_time and names <= theirs and _names(source) - own_names <= terms:
                alike.append((shared / len(terms | theirs - own_names), source, hit))
    if not alike:
        return None
    likeness, source, hit = max(alike, key=lambda one: one[0])
    is_copy = _wording(sentence) == _wording(source)
    labels = {"entailment": 1.0} if is_copy else infer(source, " ".join(sentence.split()))
    if labels.get("entailment", 0) > _SURE:
        return Finding(0, len(sentence), sentence, Verdict.SUPPORTED, quoted(hit.fact), (hit.fact,))
    if labels.get("contradiction", 0) > _SURE and likeness >= 0.3:
        message = f"The source says otherwise. {quoted(hit.fact)}"
        return Finding(0, len(sentence), sentence, Verdict.CONTRADICTED, message, (hit.fact,))
    return None


def _wording(sentence: str) -> list[str]:
    """Without what a writer changes in taking a sentence over: case, punctuation, articles, and "we" for "it"."""
    return [word for word in re.findall(r"\w+", sentence.lower()) if word not in _POINTERS]


def _terms(sentence: str) -> set[str]:
    return {term for token in tokenize(sentence, ()) if token.kind is not Kind.PERIOD for term in token.terms}


def _names(sentence: str) -> set[str]:
    """ "Sales in Europe rose" does not contradict "sales in Japan fell"."""
    words = (token for token in tokenize(sentence, ()) if token.kind is Kind.CONTENT)
    return {term for token in words if not sentence[token.start : token.end].islower() for term in token.terms}
