"""The HTML report of `truenib check`: one page, with no script, that sets each figure beside its source."""

from __future__ import annotations

from html import escape

from truenib.index.fact import Fact, Source
from truenib.index.readers.own_reports import GENERATOR
from truenib.index.verify.finding import Finding
from truenib.server.assistant.checking.files import PlacedFinding
from truenib.server.assistant.checking.grounds import places_of, remark_of
from truenib.server.assistant.checking.status import Status, counted, status_of, summary
from truenib.server.assistant.citations import citation_of

_ORDER = (Status.CONTRADICTED, Status.BLANK, Status.OPEN, Status.TIED, Status.DISMISSED)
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
.working { font-weight: 400; font-variant-numeric: tabular-nums }
summary { margin: .2rem 0; color: var(--faint); font-size: .875rem; cursor: pointer }
cite, b { display: block }
small { margin-right: .3rem; padding: 0 .5em; border: 1px solid; border-radius: 1em; color: var(--accent) }
tr { break-inside: avoid }
h2 { margin-top: 2.5rem; color: var(--accent) }
mark { padding: 0 .15em; border-radius: .2em; font-weight: 600; color: inherit; background: color-mix(in srgb, var(--accent) 22%, transparent) }
.contradicted { --accent: light-dark(#b3261e, #ff8a80) }
.open { --accent: light-dark(#855c00, #f2c14e) }
.blank { --accent: light-dark(#7a3db8, #cfa8ff) }
.tied { --accent: light-dark(#1b6e3c, #7bd9a0) }
.dismissed { --accent: light-dark(#5c6663, #a3adaa) }
"""  # noqa: E501


def html_report(name: str, findings: list[PlacedFinding]) -> str:
    sections = "".join(_section(status, findings) for status in _ORDER)
    counts = "<br>".join(reversed(summary(placed.finding for placed in findings)))
    return (
        f'<!doctype html>\n<html lang="en"><meta charset="utf-8">{GENERATOR}'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
        f"<title>Figures in {escape(name)}</title><style>{_STYLE}</style>\n"
        f"<h1>Figures in {escape(name)}</h1><p>{counts}</p>\n"
        f"{sections}</html>\n"
    )


def _section(status: Status, findings: list[PlacedFinding]) -> str:
    rows = "".join(_row(placed) for placed in findings if status_of(placed.finding) is status)
    head = "<tr><th>Where</th><th>The draft says</th><th>The sources say</th></tr>\n"
    return rows and f'<section class="{status}"><h2>{status.title()}</h2><table>{head}{rows}</table></section>\n'


def _row(placed: PlacedFinding) -> str:
    finding = placed.finding
    offered = [option.fact for option in finding.options]
    is_proven_blank = status_of(finding) is Status.BLANK and finding.fix
    label = "proven" if is_proven_blank else finding.reason or ("confirmed" if finding.confirmed else "")
    heading = (f"<small>{label}</small> " if label else "") + escape(remark_of(finding))
    sources = [f"<p>{heading}</p>" if heading else ""]
    quotations = [_quotation(fact) for fact in finding.facts if fact not in offered]
    sources += [_working(finding, quotations)] if finding.working else quotations
    sources += (_quotation(option.fact, f"<b>Possibly {escape(option.text)}</b>") for option in finding.options)
    draft = f"{escape(placed.before)}<mark>{escape(finding.text)}</mark>{escape(placed.after)}"
    return f"<tr><td>{placed.place}</td><td>{draft}</td><td>{''.join(sources)}</td></tr>\n"


def _working(finding: Finding, quotations: list[str]) -> str:
    """The inputs' places show on paper too. Their words, which may be a dozen rows, fold away."""
    places = "".join(map(_cited, places_of(finding.facts)))
    inputs = f"<details><summary>{counted(len(quotations), 'input')}</summary>{''.join(quotations)}</details>"
    return f'<p class="working">{escape(finding.working)}</p>{places}{inputs if quotations else ""}'


def _quotation(fact: Fact, lead: str = "") -> str:
    return f"<blockquote>{lead}{escape(fact.text)}{_cited(fact.source)}</blockquote>"


def _cited(source: Source) -> str:
    name, url = escape(source.describe()), citation_of(source).url
    return f'<cite><a href="{escape(url)}" rel="noreferrer">{name}</a></cite>' if url else f"<cite>{name}</cite>"
