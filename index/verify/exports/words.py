"""How each word of a claim's clause bears on an export: it names a value or a column, is harmless, or narrows."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice, pairwise, takewhile

from truenib.index.language.synonyms import synonyms_of
from truenib.index.language.tokens import HEDGES, Kind, Token, word_class
from truenib.index.language.words import terms_of
from truenib.index.verify.arithmetic.question import LOSING, cue_words
from truenib.index.verify.claim import Claim
from truenib.index.verify.doubts import WHOLES, own_names, terms_in
from truenib.index.verify.exports.filters import Mention, mentions_of, resembling
from truenib.index.verify.exports.records import MONEY, Records, Timeline, column_name
from truenib.index.verify.similarity import WordVector

COUNTING, PRONOUNS, VOIDED = map(cue_words, ("counting", "pronouns", "voided"))
_AGENTS = cue_words("agents")
_HARMLESS = COUNTING | word_class("averages") | cue_words("excepting") | _AGENTS
_SUPERLATIVES = cue_words("largest") | cue_words("smallest") | {"median", "dearest", "cheapest", "single"}
_EVENTS = terms_in("events") | frozenset(terms_of(" ".join(VOIDED | LOSING | {"renewed", "owed", "owe"})))
_PREPOSITIONS = frozenset({"for", "from", "in", "on", "to", "of", "at", "by", "outside", "without", "via", "through"})
_LEADING_ON = frozenset({"at", "worth", "totalling", "totaling", "averaging", "valued"})
_JOINTS = frozenset({";", "but", "while", "whereas", "although", "so"})
_LIKE_ITS_ROWS = 0.45  # the cosine from which a word may be another name for them


def meets(terms: set[str] | frozenset[str], others: set[str] | frozenset[str]) -> bool:
    return any(term in others or not synonyms_of(term).isdisjoint(others) for term in terms)


class RowWords:
    def __init__(self, claim: Claim, records: Records, vector_of: WordVector) -> None:
        self.claim, self._records, self._vector_of = claim, records, vector_of
        statement = claim.statement
        figures = (statement.figure, *statement.others)
        every = [
            m for m in mentions_of(records, claim.sentence) if not any(f.start <= m.start < f.end for f in figures)
        ]
        self.tokens = self._clause(every)
        start, end = self.tokens[0].start, self.tokens[-1].end
        self.mentions = [one for one in every if start <= one.start < end]
        self.earlier = [one for one in every if one.start < start]
        self.words = {token.word for token in self.tokens}
        self.nouns = [token for token in self.tokens if token.terms and not self._is_mentioned(token)]
        self.terms = {term for token in self.nouns for term in token.terms}
        left = [token for token in self.tokens if token.start < statement.figure.start]
        is_bare = all(one.word in _HARMLESS or self.is_a_row(one) for one in left if one in self.nouns)
        names_itself = any(map(self._is_mentioned, left)) or any(token.word in ("we", "the") for token in left[:2])
        self.refers_back = any(
            one.word in PRONOUNS and not (one.word in ("this", "that") and after.kind is Kind.PERIOD)
            for one, after in pairwise([*self.tokens[self.tokens[0].word == "there" :], self.tokens[-1]])
        )
        names_itself |= [token.word for token in left[-1:]] == ["and"] and any(map(self.is_a_row, self.nouns))
        self.leans = bool(self.refers_back or (statement.previous and is_bare and not names_itself))

    @cached_property
    def counted(self) -> list[Token]:
        """The nouns straight after the figure: "640 web orders", "58 of our employees"."""
        found: list[Token] = []
        for token in (one for one in self.tokens if one.start > self.claim.statement.figure.start):
            is_a_verb = token.word.endswith("ed") and not self._qualifies_a_row(token)
            is_a_verb = is_a_verb and (bool(found) or token.word not in COUNTING)
            if token.terms and not is_a_verb:
                found.append(token)
                if token.word.endswith("s") or self.is_a_row(token):
                    break
            elif found or token.word not in ("of", "our", "the", "these", "those", "all", "@"):
                break
        return [token for token in found if token in self.nouns and token.word not in COUNTING]

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """The terms that the export, or the draft's title, accounts for."""
        records = self._records
        columns = {term for one in records.export.columns for term in terms_of(column_name(one))}
        return records.nouns | columns | own_names(self.claim) | WHOLES | MONEY | set(terms_of(records.name))

    @cached_property
    def unknown(self) -> list[Token]:
        """The words that nothing in the export accounts for."""
        records = self._records
        known = self.vocabulary
        measured = {
            term
            for one in (*records.numbers, *(t.column for t in records.timelines))
            for term in terms_of(column_name(one))
        }
        return [
            token
            for token in self.nouns
            if not self.is_a_row(token) and not self._describes_a_value(token)
            if self._is_a_kind(token)
            or not (token.word in _HARMLESS or known.issuperset(token.terms) or meets(set(token.terms), measured))
        ]

    @cached_property
    def narrowing(self) -> list[Token]:
        """Those of them that would choose some rows, or another measure: "late orders", "for mortgage purposes"."""
        return list(self._narrowing())

    @cached_property
    def guesses(self) -> list[list[Mention]] | None:
        """For each run of those, the values that it may mean: "train" for "Rail". None if one can mean none."""
        runs: list[list[Token]] = []
        for token in self.narrowing:
            runs[-1].append(token) if runs and token.start - runs[-1][-1].end == 1 else runs.append([token])
        spans = [(run[0].start, run[-1].end) for run in runs]
        found = [resembling(self._records, self.claim.sentence, *span, self._vector_of) for span in spans]
        return found if all(found) and len(found) < 3 else None

    @cached_property
    def timelines(self) -> list[Timeline]:
        """The columns of dates that it names: "joined", "closed"."""
        said = set(terms_of(" ".join(self.words))) - self._records.nouns
        names = {one: set(terms_of(column_name(one.column))) - {"date"} for one in self._records.timelines}
        return [one for one in names if said & names[one]] or [one for one in names if meets(said, names[one])]

    def is_a_row(self, token: Token) -> bool:
        return meets(set(token.terms), self._records.nouns)

    def may_be_a_row(self, token: Token) -> bool:
        """ "Tenancies", in a register of lets."""
        vector = self._vector_of(token.word)
        return any(vector @ self._vector_of(word) > _LIKE_ITS_ROWS for word in self._records.naming_words)

    def _narrowing(self) -> Iterator[Token]:
        figure, sentence = self.claim.statement.figure, self.claim.sentence
        has_a_subject = has_a_verb = False
        for place, token in enumerate(self.tokens):
            before, after = self.tokens[max(0, place - 3) : place], self.tokens[place + 1 : place + 2]
            is_a_verb = (
                token.kind in (Kind.VERB, Kind.UP, Kind.DOWN) or token.word in COUNTING or token.word.endswith("ed")
            )
            is_a_verb |= has_a_subject and all(
                one.figure or one.word in HEDGES | {"the", "a", "us", "at"} for one in after
            )
            if token in self.unknown:
                is_a_name = token.start > self.claim.statement.tokens[0].start and sentence[token.start].isupper()
                is_a_modifier = not is_a_verb and any(one.terms and one not in self.unknown for one in after)
                is_an_object = not has_a_verb and any(one.word in _PREPOSITIONS for one in before)
                is_for_something = [one.word for one in before if one.word not in ("the", "our")][-1:] in (
                    ["for"],
                    ["on"],
                    ["from"],
                )
                is_before = token.start < figure.start
                is_another_thing = _EVENTS.intersection(token.terms) or token.word in _SUPERLATIVES
                is_another_thing = is_another_thing or [one.word for one in self.tokens[place + 1 : place + 3]] == [
                    "of",
                    "#",
                ]
                is_in_the_subject = not (has_a_verb or (is_a_verb and has_a_subject))
                is_attached = not is_before or is_a_name or is_a_modifier or is_an_object or is_for_something
                if (is_attached or is_another_thing or is_in_the_subject) and not (
                    token in self.counted[-1:] and self.may_be_a_row(token)
                ):
                    yield token
            has_a_verb |= is_a_verb and has_a_subject
            if token.word in _JOINTS | {"and"} and not (before and before[-1].terms):
                has_a_subject = has_a_verb = False
            has_a_subject |= (
                bool(token.terms) or token.kind is Kind.PERIOD or token.word in PRONOUNS | {"we", "you", "there"}
            )

    def _qualifies_a_row(self, token: Token) -> bool:
        """Only words without a pause stand between it and the rows' name: "completed web orders"."""
        following = takewhile(lambda one: bool(one.terms), (one for one in self.tokens if one.start > token.start))
        return any(map(self.is_a_row, islice(following, 3)))

    def _is_a_kind(self, token: Token) -> bool:
        """ "Discounted orders" and "new customers" are only some, even where a column has such a word in its name."""
        after = next((one for one in self.tokens if one.start > token.start), token)
        is_new = token.word == "new" and after.word in _AGENTS and not self.is_a_row(after)
        is_counted = token in self.counted[:-1] and self.is_a_row(self.counted[-1])
        return is_new or (is_counted and token.word.endswith(("ed", "ing")) and token.word not in _HARMLESS)

    def _is_mentioned(self, token: Token) -> bool:
        return any(one.start <= token.start < one.end for one in self.mentions)

    def _describes_a_value(self, token: Token) -> bool:
        """ "Our largest customer, Travis," picks no rows. "The largest order" does."""
        following = {term for one in self.tokens if token.start < one.start < token.end + 12 for term in one.terms}
        return token.word in _SUPERLATIVES and any(
            following & {*terms_of(column_name(one.value[0]))} for one in self.mentions
        )

    def _clause(self, mentions: list[Mention]) -> list[Token]:
        """Its own, and what leads up to it if that holds its subject: "Leeds is the hub, with 132 staff"."""
        statement = self.claim.statement
        before = [
            one.statement.own.stop
            for one in self.claim.neighbours
            if one.statement.figure.start < statement.figure.start
        ]
        own = list(statement.tokens[statement.own.start : statement.own.stop])
        following = [one.start for one in statement.others if one.start > statement.figure.start][:1]
        if following and following[0] == statement.tokens[statement.own.stop].start:  # its last words lead to the next
            ends = (n for n, t in enumerate(own) if t.start > statement.figure.start and t.word in _LEADING_ON)
            own = own[: next(ends, None)]
        lead = list(statement.tokens[min(max(before, default=0), statement.own.start) : statement.own.start])
        left = [token for token in own if token.start < statement.figure.start]
        has_its_subject = any(left and left[0].start <= one.start < statement.figure.start for one in mentions)
        has_its_subject |= any(token.word in ("we", "there") for token in left)
        if has_its_subject and not any(
            token.word == "there" for token in left[1:]
        ):  # only a phrase in front still counts: "In the North, we took"
            return lead + own if lead and lead[0].word in _PREPOSITIONS else own
        joints = [nth for nth, token in enumerate(lead) if token.word in _JOINTS]
        refers_back = any(token.word in PRONOUNS for token in left)
        return lead[joints[-1] + 1 if joints and not refers_back else 0 :] + own
