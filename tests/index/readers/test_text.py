import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.documents import passages, readings, texts
from truenib.index.readers import read_bytes

WRAPPED = """Results

Fernhollow’s revenue rose to £4.2 million in a year that the board and
Ms. Doe called the best since the café opened in the harbour district of
Leith. Costs fell 3%.

- Stores: 14
- Staff numbers held steady
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_joins_wrapped_lines_and_cites_where_each_sentence_starts(encoding, newline):
    found = passages("notes.txt", WRAPPED.replace("\n", newline).encode(encoding))
    assert [(passage.line, passage.heading, passage.text) for passage in found] == [
        (3, "Results", " ".join(WRAPPED.split("\n")[2:4]) + " Leith."),
        (5, "Results", "Costs fell 3%."),
        (7, "Results", "Stores: 14"),
        (8, "Results", "Staff numbers held steady"),
    ]


def test_utf8_with_few_words_is_not_taken_for_another_encoding():
    assert readings("a.md", "| | €m | €m |\n|-|-|-|\n| A | 4 | 5 |")[0] == ("A", "", 4e6, "EUR")


def test_form_feeds_are_not_line_ends():
    assert [passage.line for passage in passages("a.txt", "One \f thing.\u2028 Next thing.\n\nLast thing.")] == [
        1,
        1,
        3,
    ]


def test_markdown_loses_its_markup_and_keeps_its_lines():
    source = """---
title: "Annual review"
date: 2024-03-01
---
## Sales

```
price = 5 dollars
```
<!-- Revenue was $9 million
in the first draft. -->
> Revenue was **$4.2 million**, per [the *audit*](https://example.com/a).[^1]
"""
    document = read_bytes("review.md", source.encode())
    assert (document.title, document.date) == ("Annual review", "2024-03-01")
    assert [(p.line, p.heading, p.text) for p in document.passages] == [
        (12, "Sales", "Revenue was $4.2 million, per the audit.")
    ]


def test_a_long_sentence_is_cut_between_its_clauses():
    clauses = [f"region {number} sold $1{number} million of goods" for number in range(30)]
    found = texts("a.txt", "; ".join(clauses))
    assert " ".join(found) == "; ".join(clauses)
    assert all(len(text) <= 500 and text.endswith((";", "goods")) for text in found)


def test_names_the_registrant_of_a_filing():
    cover = "FORM 10-K\n\nFernhollow Inc.\n\n(Exact name of registrant as specified in its charter)\n\nWe sell tea."
    assert read_bytes("10k.txt", cover.encode()).company == "Fernhollow Inc."


def test_control_characters_never_reach_a_fact():
    assert texts("a.txt", "Sales \x1b[31mrose\x1b[0m by\x07 4%.") == ["Sales rose by 4%."]


PIECES = [
    "|",
    " | ",
    "\n",
    "\n",
    "   ",
    "\t",
    "2023",
    "1,200",
    "(4)",
    "$",
    "%",
    "Total",
    "-",
    "in millions",
    "# ",
    "x" * 300,
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=60), st.sampled_from(["a.md", "a.csv"]))
def test_any_jumble_gives_short_passages_on_lines_that_exist(pieces, name):
    text = "Some plain words.\n\n" + "".join(pieces)
    assert all(len(p.text) <= 500 and 1 <= p.line <= text.count("\n") + 1 for p in passages(name, text))
