import pytest

from truenib.index.fact import Fact, Source
from truenib.server.assistant.citations import cite

LOCAL = Fact("Sales were *$5m*.", Source("file:///home/me/q3.pdf", "Q3 report", "2023-11-01", page=4))
WEB = Fact("Sales were $5m.", Source("https://me:secret@example.com/a (1)", "News [live]"))
PATH_AS_TITLE = Fact("Sales were $5m.", Source("upload:x", "C:\\Users\\me\\plan.docx"))


def cited(case, fact, style, markdown=True, insert_fact=False):
    text = case.replace("‸", "")
    for insertion in reversed(cite(text, case.index("‸"), fact, style, markdown, insert_fact)):
        text = text[: insertion.offset] + insertion.text + text[insertion.offset :]
    return text


@pytest.mark.parametrize(
    ("case", "fact", "style", "expected"),
    [
        ("$5m‸", LOCAL, "footnote", "$5m[^1]\n\n[^1]: Q3 report, 2023-11-01\n"),
        ("$5m‸.\r\n", LOCAL, "footnote", "$5m[^1].\r\n\r\n[^1]: Q3 report, 2023-11-01\r\n"),
        ("$5m‸\n\n[^q]: Q3 report, 2023-11-01\n", LOCAL, "footnote", "$5m[^q]\n\n[^q]: Q3 report, 2023-11-01\n"),
        ("A[^1] $5m‸\n\n[^1]: Mine\n", LOCAL, "footnote", "A[^1] $5m[^2]\n\n[^1]: Mine\n[^2]: Q3 report, 2023-11-01\n"),
        ("$5m‸[^1]\n\n[^1]: Q3 report, 2023-11-01", LOCAL, "footnote", "$5m[^1]\n\n[^1]: Q3 report, 2023-11-01"),
        ("$5m‸", WEB, "link", "$5m ([Source: News \\[live\\]](https://example.com/a%20%281%29))"),
        ("$5m‸", LOCAL, "link", "$5m (Source: Q3 report, 2023-11-01, p. 4)"),
        ("$5m‸", PATH_AS_TITLE, "inline", "$5m (Source: plan.docx)"),
        ("$5m‸", LOCAL, "none", "$5m"),
    ],
)
def test_cites_in_markdown(case, fact, style, expected):
    assert cited(case, fact, style) == expected


def test_cites_in_plain_text():
    assert cited("$5m‸.", LOCAL, "footnote", markdown=False) == "$5m[1].\n\n[1] Q3 report, 2023-11-01\n"


def test_an_inserted_fact_stays_text():
    assert cited("So:‸", LOCAL, "none", insert_fact=True) == "So: Sales were \\*$5m\\*."
