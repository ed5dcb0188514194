import textwrap

import pytest

from support.documents import passages, readings, texts
from truenib.index.document import SourceError
from truenib.index.readers import read_bytes

STORY = [f"Fernhollow opened shop number {word} in a town that had never had a tea room before." for word in "abcdefgh"]


def test_keeps_the_article_with_its_title_and_date():
    page = f"""<html><head><title>Tea sales soar | The Harbour Post</title>
<meta property="article:published_time" content="2023-05-04T10:00:00Z"><script>var sales = "9 million";</script></head>
<body><nav><a href="/">Home page</a></nav><div class="cookie-banner"><p>We use cookies on this site.</p></div>
<article><h1>Tea sales soar</h1><p>{"</p><p>".join(STORY)}</p></article>
<aside><a href="/other">Ten other stories that you may like</a></aside><footer>All rights reserved.</footer></body>"""
    document = read_bytes("a.html", page.encode())
    assert (document.title, document.date) == ("Tea sales soar", "2023-05-04")
    assert [passage.text for passage in document.passages] == STORY


def test_cites_source_lines():
    page = "<p>Sales\nrose <b>4%</b>.\n<!-- a\nnote -->Costs &amp; fees fell.</p>\n"
    page += "<p hidden>Old\ntext.</p><p>The end came.</p>"
    assert [(p.line, p.text) for p in passages("a.html", page)] == [
        (1, "Sales rose 4%."),
        (4, "Costs & fees fell."),
        (6, "The end came."),
    ]


def test_lines_are_right_far_down_a_file():
    assert passages("a.html", "<p>First words.</p>" + "\n" * 70_000 + "<p>Last words.</p>")[-1].line == 70_001


def test_joins_lines_broken_by_hand():
    assert texts("a.html", "<p>Revenue for the whole of the year came to<br>$4.2 million.</p>") == [
        "Revenue for the whole of the year came to $4.2 million."
    ]


def test_text_that_is_wrapped_throughout_is_joined_before_capitals_too():
    story = " ".join(STORY).replace("a town", "New Leith")
    found = texts("a.html", "<br>".join(textwrap.wrap(story, 41)))
    assert (" ".join(found), len(found)) == (story, len(STORY))


def test_reads_a_table_as_filings_set_it():
    table = """<table><caption>(in millions)</caption>
<tr><td rowspan=2></td><td colspan=6>Year ended June 30,</td></tr>
<tr><td colspan=3>2023</td><td colspan=3>2022</td></tr>
<tr><td>Net income<sup>1</sup></td><td>$</td><td>12.5<sup>2</sup></td><td></td><td>$</td><td>(3.0</td><td>)</td></tr>
</table>"""
    assert readings("a.html", table) == [
        ("Net income", "Year ended June 30, 2023", 12.5e6, "USD"),
        ("Net income", "Year ended June 30, 2022", -3e6, "USD"),
    ]


def test_nesting_too_deep_to_read_whole_is_refused():
    assert texts("a.html", "<font>" * 1000 + "Sales rose 4%.") == ["Sales rose 4%."]
    with pytest.raises(SourceError, match="nested too deeply"):
        texts("a.html", "<p>Sales rose.</p>" + "<div>" * 5000 + "Costs fell.")
