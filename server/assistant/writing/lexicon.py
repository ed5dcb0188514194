"""Which words a draft may add to what it was given, and which would add a claim."""

from __future__ import annotations

import re
from functools import lru_cache

from truenib.index.language.currencies import SYMBOLS
from truenib.index.language.numerals import (
    ALL_SCALES,
    NUMBER_WORDS,
    SCALE_WORDS,
    SCALES,
    SHORT_SCALES,
    VULGAR_FRACTIONS,
)
from truenib.index.language.periods import MONTHS, YEAR, find_periods
from truenib.index.language.words import WEEKDAYS, terms_of
from truenib.server.assistant.censor import OFFENSIVE

# A number, a word (with any digits that follow its first letter, as in "Q3") or a sign.
ATOM = re.compile(rf"\d+(?:[.,:/]\d+)*|[^\W\d_][^\W_]*(?:['’][^\W\d_]+)?|[{SYMBOLS}%¢{VULGAR_FRACTIONS}+]")
_YEAR = re.compile(YEAR)

# Words that only hold a sentence together.
_JOINING = """
    a an the and or but as at be been being for has have had having in into is are was were it its of
    that their them there these they this those which who where while with will would
    can could so
"""
# Words that say no more than a label or a colon does. Unlike the joining ones, they must stay if they were given.
_PLAIN = """
    offer offers offering come comes came serve serves serving located situated based feature features featuring
    include includes including made provide provides providing holds measures weighs costs priced rated called named
    available reported reached totalled totaled amounted stood posted recorded company role position job need needs
    bring looking pays involves should find get take takes place due set lasts runs use uses work do does
    by from on to we our us you your i my me please
"""
# The words of a line say the same thing. None may be added, and one that was given must stay in some form.
_SENSES = """
    not no non without never cannot unable
    expect expects expected expecting sees anticipate anticipates anticipated forecast forecasts forecasting projects
    up rose rise rises risen rising increase increases increased increasing grew grow grows grown growing growth higher
    down fell fall falls fallen falling decrease decreases decreased decline declines declined dropped lower
    versus vs against compared
    excluding excludes except
    approximately roughly nearly almost
    percent % pct
    over more above exceeding
    under less below fewer
    first
    second
    fourth
    last previous
    next
    before prior
    after following
"""
_PRAISE = """
    acclaimed affordable amazing attractive authentic award awesome beautiful best breathtaking brilliant celebrated
    charming cheap classic comfortable competitive convenient cosy cozy cutting dedicated delectable delicious
    delightful durable dynamic easy effortless elegant enjoyable excellent exceptional exciting exclusive exquisite
    extraordinary fabulous famous fantastic fast favorite favourite fine finest flawless fresh friendly fun generous
    good gorgeous great greatest healthy ideal impeccable impressive incredible innovative leading legendary lovely
    luxurious luxury marvellous memorable modern outstanding passionate perfect phenomenal pleasant popular powerful
    premier premium prestigious quality record reliable remarkable renowned revolutionary rewarding robust seamless
    significant sleek solid sophisticated spectacular splendid strong stunning stylish substantial successful superb
    superior talented tasty terrific top tremendous ultimate unbeatable unique unmatched unrivalled vibrant wonderful
"""
_MEASURING = """
    hundred dozen tens dozens hundreds thousands millions billions third fifth tenth approximately roughly nearly
    percentage half twice double doubled triple tripled decade century noon midnight
    dollar dollars euro euros cents
"""
_PERSONAL = ("he", "him", "his", "himself", "she", "her", "hers", "herself")
_SHORTHAND = {
    "approx": "approximately", "avg": "average", "dept": "department", "excl": "excluding", "govt": "government",
    "hrs": "hours", "incl": "including", "mgmt": "management", "mins": "minutes", "mtg": "meeting", "mths": "months",
    "pls": "please", "qtr": "quarter", "qtrly": "quarterly", "w/": "with", "w/o": "without", "wk": "week",
    "wks": "weeks", "yr": "year", "yrs": "years",
}  # fmt: skip
_BOUNDS = {"<": "under ", ">": "over ", "~": "approximately ", "≤": "at most ", "≥": "at least "}
_BOUND = re.compile(r"(?<!\S)([<>~≤≥]) ?(?=[$€£]?\d)")
_SHORT_FORM = re.compile(rf"(?<![\w/.@-])({'|'.join(_SHORTHAND)})(?:\.(?= ))?(?![\w/@]|\.\w)")

JOINING = frozenset(_JOINING.split())
HARMLESS = JOINING | frozenset(_PLAIN.split())
_SENSE_OF = {word: f"<{line.split()[0]}>" for line in _SENSES.strip().splitlines() for word in line.split()}
# A single letter is as often something else.
_SCALE_NAMES = [name for name in SCALES | SHORT_SCALES if len(name) > 1 and name not in ("mm", "mil", "lac")]
_SENSE_OF |= {name: f"<{SCALE_WORDS[ALL_SCALES[name]]}>" for name in _SCALE_NAMES}
NEGATION, DIRECTIONS = _SENSE_OF["not"], (_SENSE_OF["up"], _SENSE_OF["down"])
_PRAISING = frozenset(terms_of(_PRAISE))
_QUANTITIES = {*_MEASURING.split(), *NUMBER_WORDS, *_SCALE_NAMES, *map(str.lower, [*MONTHS, *WEEKDAYS]), "percent"}
_QUANTITIES.remove("may")


@lru_cache(maxsize=1 << 14)
def meaning(word: str) -> str:
    """The same for the forms of a word, and for words that say the same."""
    word = word.lower().replace("’", "'")
    if word.endswith("n't"):
        return NEGATION
    word = word.partition("'")[0]
    return _SENSE_OF.get(word) or next(iter(terms_of(word)), word)


def is_decisive(word: str) -> bool:
    """Whether adding or dropping it changes what is claimed, as "not", "up" and "expects" do."""
    return meaning(word).startswith("<")


def is_quantity(word: str) -> bool:
    """A word that holds a digit, a sign, or a number or date in words."""
    return not re.sub("['’]", "", word).isalpha() or word.lower() in _QUANTITIES


def is_period(word: str) -> bool:
    """Such a word may open a sentence wherever it was given."""
    return any(found.period.year or found.period.months in (3, 6, 12) for found in find_periods(word)) and (
        word.lower() not in ("quarter", "annual")  # these go with another word
    )


def is_year(word: str) -> bool:
    return bool(_YEAR.fullmatch(word))


def is_never_added(word: str) -> bool:
    """Quantities, praise, a person's gender and swearing."""
    return (
        is_quantity(word) or meaning(word) in _PRAISING or word.lower() in _PERSONAL or bool(OFFENSIVE.fullmatch(word))
    )


def content_words(text: str) -> list[str]:
    return [word for word in ATOM.findall(text) if word.lower() not in JOINING or word[1:].isupper()]


def vital_words(sentence: str) -> list[str]:
    """The numbers, names and negations, which any rewording must keep."""
    return [
        word
        for place, word in enumerate(ATOM.findall(sentence))
        if is_quantity(word) or meaning(word) == NEGATION or _is_name(word, opens=not place)
    ]


def _is_name(word: str, opens: bool) -> bool:
    return word[1:] != word[1:].lower() or (word[0].isupper() and not opens and meaning(word) != "i")


def spelled_out(notes: str) -> str:
    """Notes with their shorthand written in full."""
    notes = _BOUND.sub(lambda sign: _BOUNDS[sign[1]], notes)
    return _SHORT_FORM.sub(lambda short: _SHORTHAND[short[1]], notes)
