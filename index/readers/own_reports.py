"""Recognises what `truenib check` writes. It quotes a draft, wrong figures and all, so it must never be evidence."""

from __future__ import annotations

import re

from truenib.index.document import SourceError

GENERATOR = '<meta name="generator" content="truenib">'
_LOOKED_AT = 8192  # bytes, at each end
_VERDICT = rb"(?:tied|open|dismissed|contradicted|supported|unsupported|blank|changed|filled)"
_OPENING = re.compile(
    rb"""<meta[ ](?=[^<>]{0,40}name=["']?generator\b)[^<>]{0,40}content=["']?truenib\b
    | <title>Figures[ ]in[ ][^<]{1,999}</title><style>\s*:root[ ]\{[ ]color-scheme  # version 0.1 had no mark
    | \A\s*\[\s*\{\s*"text":\s*".{0,3000}?",\s*"verdict":\s*"%(verdict)s"
    | \A[^\n]{1,999}\.\w{2,8}(?::\d+|[ ]page[ ]\d+)?:[ ]%(verdict)s[ ][^\n]+\n(?:[ ]{4}\S|[^\n]+:[ ]%(verdict)s[ ])
    """
    % {b"verdict": _VERDICT},
    re.VERBOSE | re.IGNORECASE,
)
_SUMMARY = re.compile(rb"^\d+ (?:tied|contradicted)(?:, \d+ %s){2,3}\s*\Z" % _VERDICT, re.MULTILINE)
_NOISE = re.compile(rb"\x1b\[[\d;]*m|\A(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)")


def refuse_own_report(data: bytes) -> None:
    # Without its zero bytes, the UTF-16 that PowerShell redirects to reads as ASCII.
    head, tail = (_NOISE.sub(b"", end.replace(b"\0", b"")) for end in (data[:_LOOKED_AT], data[-_LOOKED_AT:]))
    if _OPENING.search(head) or _SUMMARY.search(tail):
        raise SourceError("it is a report of `truenib check`, which quotes a draft and is no evidence for it")
