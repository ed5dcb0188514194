"""The HTML report of `truenib check`: one page, with no script, that sets each figure beside its source."""

from __future__ import annotations

from collections import Counter
from html import escape

from truenib.index.fact import Fact
from truenib.index.verify.finding import Verdict, quoted
from truenib.server.assistant.checking_files import PlacedFinding
from truenib.server.assistant.citations import citation_of

_ORDER = (Verdict.CONTRADICTED, Verdict.UNSUPPORTED, Verdict.SUPPORTED)
_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; --faint: color-mix(in srgb, currentColor 65%, transparent) }
body { max-width: 72rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0; overflow-wrap: anywhere }
table { width: 100%; border-collapse: collapse; table-layout: fixed }
th, td { padding: .7rem 1rem .7rem 0; text-align: left; vertical-align: top; overflow-wrap: anywhere; border-top: 1px solid #8884 }
th, cite, td:first-child { color: var(--faint); font-size: .875rem; font-style: normal }
th:first-child { width: 4.5rem }
td p { margin: 0 0 .4rem; font-weight: 600 }
blockquote { margin: 0 0 .4rem; padding-left: .8rem; border-left: 3px solid #8886 }
cite { display: block }
tr { break-inside: avoid }
h2 { margin-top: 2.5rem; color: var(--accent) }
mark { padding: 0 .15em; border-radius: .2em; font-weight: 600; color: inherit; background: color-mix(in srgb, var(--accent) 22%, transparent) }
.contradicted { --accent: light-dark(#b3261e, #ff8a80) }
.unsupported { --accent: light-dark(#855c00, #f2c14e) }
.supported { --accent: light-dark(#1b6e3c, #7bd9a0) }
"""  # noqa: E501


def summary(findings: list[PlacedFinding]) -> str:
    counts = Counter(placed.finding.verdict for placed in findings)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in _ORDER) if findings else "No figures to check."


def html_report(name: str, findings: list[PlacedFinding]) -> str:
    sections = "".join(_section(verdict, findings) for verdict in _ORDER)
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
        f"<title>Figures in {escape(name)}</title><style>{_STYLE}</style>\n"
        f"<h1>Figures in {escape(name)}</h1><p>{summary(findings)}</p>\n{sections}</html>\n"
    )


def _section(verdict: Verdict, findings: list[PlacedFinding]) -> str:
    rows = "".join(_row(placed) for placed in findings if placed.finding.verdict is verdict)
    head = "<tr><th>Where</th><th>The draft says</th><th>The sources say</th></tr>\n"
    return rows and f'<section class="{verdict}"><h2>{verdict.title()}</h2><table>{head}{rows}</table></section>\n'


def _row(placed: PlacedFinding) -> str:
    finding, remark = placed.finding, placed.finding.message
    for fact in finding.facts:
        remark = remark.replace(quoted(fact), "")
    if finding.verdict is Verdict.UNSUPPORTED and finding.facts:
        remark += " The nearest:"
    draft = f"{escape(placed.before)}<mark>{escape(finding.text)}</mark>{escape(placed.after)}"
    sources = (f"<p>{escape(remark)}</p>" if remark.strip() else "") + "".join(map(_quotation, finding.facts))
    return f"<tr><td>{placed.place}</td><td>{draft}</td><td>{sources}</td></tr>\n"


def _quotation(fact: Fact) -> str:
    name, url = escape(fact.source.describe()), citation_of(fact.source).url
    source = f'<a href="{escape(url)}" rel="noreferrer">{name}</a>' if url else name
    return f"<blockquote>{escape(fact.text)}<cite>{source}</cite></blockquote>"
