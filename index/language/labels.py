"""Numbers that name or describe something, and measure nothing: Form 10-K, "aged 15 to 24", 9:30, a postcode."""

from __future__ import annotations

import re

from truenib.index.language.lists import any_of, word_lists
from truenib.index.language.numerals import NUMBER_WORD, SCALE, UNIT

_LISTS = word_lists("labels")
LABEL = rf"{any_of(_LISTS['labels'].split())}s?"
SPAN_OF_TIME = rf"{any_of(_LISTS['spans'].split())}s?\b"

_WHOLE = rf"(?:\d{{1,3}}(?![\d%]|[.,]\d)|{NUMBER_WORD})"
_UNMEASURED = rf"(?![\d%]|[.,]\d|{SCALE}|[-\ ]?{UNIT})"
_TO = r"(?:-?\ (?:to|and|or|through)\ |\ ?-\ ?)"
_OR_OVER = r"\ (?:and|or)\ (?:over|older|above|under|younger)"
_CLOCK = r"\d\d?(?:[:.]\d\d)?"
_LABELLED = re.compile(
    rf"""(?<![\w$€£.,])(?:
      {LABEL}\ (?:\d+(?:\.\d+)*|{NUMBER_WORD})(?:-K\b|{_UNMEASURED})
        (?:(?<=\d)(?:-|\ and\ |\ to\ )\d\d?{_UNMEASURED}(?!\ [a-z]+s\b))?
    | (?<!\ba\ )(?<!the\ )(?<!this\ )(?<!last\ )(?<!next\ )(?<!each\ )(?<!per\ )
        {any_of(_LISTS["numbered"].split())}\ (?:\d+|{NUMBER_WORD}){_UNMEASURED}(?!\ (?!was|has|is)[a-z]+s\b)
    | (?:aged|ages|(?<!average\ )(?<!median\ )(?<!mean\ )age(?:\ of|\ groups?)?)\ (?:(?:between|under|over|from)\ )?
        {_WHOLE}(?:{_TO}{_WHOLE})?
    | (?:under|over)-\d\ds?\b
    | (?:top|bottom)[-\ ](?:\d+|{NUMBER_WORD}){_UNMEASURED}
    | (?:last|past|next|first|previous|prior|coming|trailing)\ {_WHOLE}(?:{_TO}{_WHOLE})?\ (?:fiscal\ )?{SPAN_OF_TIME}
    | (?=\d|{NUMBER_WORD})(?:
        {_WHOLE}(?:{_TO}{_WHOLE})?(?:-(?:{SPAN_OF_TIME}|star\b)|\ year[-\ ]olds?\b|\ years\ of\ age|\ o['’]clock)
      | {_WHOLE}(?:{_TO}{_WHOLE}\ age\ (?:group|bracket|range)|\ years{_OR_OVER}|\ (?:and|or)\ (?:older|younger))
      | (?:{_CLOCK}{_TO})?{_CLOCK}\ ?(?:[ap]m\b|[ap]\.m\b|(?-i:GMT|BST|UTC|CET|[ECP][SD]?T)\b)
      | (?:{NUMBER_WORD}{_TO})?{NUMBER_WORD}\ {SPAN_OF_TIME}
      | \d\d?:\d\d(?::\d\d)? | 24[x/]7(?:[x/]365)?
      | 0\d{{1,4}}(?:[-\ ]\d{{2,6}}){{1,4}} | 0\d+(?![.,]\d)
      | (?:1[-.\ ])?\d{{3}}(?:[-.]\d{{3}}[-.]|\ \d{{3}}\ )\d{{4}}
      | \d{{1,5}}\ (?-i:(?:[A-Z][a-z]+\ ){{1,2}}{any_of(_LISTS["streets"].split())})\b)
    | \(\d{{3,5}}\)\ ?\d{{3,4}}[-.\ ]\d{{3,4}}
    | \+\d{{1,3}}(?:\ ?\(\d+\))?(?=(?:[-\ ]?\d){{8}})(?:[-\ ]\d{{1,10}}){{1,5}}
    | (?:tel|telephone|phone|fax|mobile|zip|postcode|postal\ code)(?:[.:]\ ?|\ (?=\d{{5}}))\d[-\d\ ]{{3,}}\d
    | (?<=,\ )(?-i:[A-Z]{{2}})\ \d{{5}}(?:-\d{{4}})?\b
    | \((?:\d|1\d)\)(?!\ ?%) | (?<=[:;]\ )\d\)
    ) | ^[\ \t>*\#]*(?:\d\d?(?:\.\d\d?)*[.)](?=\ +\S)|(?<=\#\ )\d\d?(?:\.\d\d?)+(?=\ (?-i:[A-Z][a-z])))""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)


def label_spans(text: str) -> list[tuple[int, int]]:
    """`text` has plain spaces and dashes."""
    return [found.span() for found in _LABELLED.finditer(text)]
