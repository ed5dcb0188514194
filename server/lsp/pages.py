"""The web pages that the server hands out beside the protocol: the browser editor and the Word pane."""

from __future__ import annotations

import re
from dataclasses import dataclass
from importlib.resources import files

# No name may start with a dot or hold an escape or a backslash, so a path cannot leave its folder.
_FILE = re.compile(r"/(?P<client>pane|editor|word)/(?P<name>(?:[a-z0-9-]+/){0,3}[a-z0-9-]{1,64}\.(?P<type>[a-z]+))")

_CONTENT_TYPES = {
    "css": "text/css; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "json": "application/json",
    "md": "text/markdown; charset=utf-8",
    "png": "image/png",
    "svg": "image/svg+xml",
}

_POLICY = "default-src 'none'; img-src 'self'; base-uri 'none'; form-action 'none'"
_OWN_POLICY = f"{_POLICY}; script-src 'self'; style-src 'self'; connect-src 'self'; frame-ancestors 'none'"
_WORD_POLICY = "; ".join(
    [
        _POLICY,
        # office.js must come from Microsoft, evaluates strings and sets styles. Its telemetry stays blocked.
        "script-src 'self' 'unsafe-eval' https://appsforoffice.microsoft.com https://ajax.aspnetcdn.com",
        "style-src 'self' 'unsafe-inline'",
        # The pane tries the plain port, to tell a bad certificate from a stopped server.
        "connect-src 'self' ws://127.0.0.1:*",
        "frame-ancestors https://*.cloud.microsoft https://*.live.com https://*.office.com https://*.office365.com"
        " https://*.sharepoint.com https://teams.microsoft.com",
    ]
)


@dataclass(frozen=True, slots=True)
class Page:
    body: bytes
    headers: dict[str, str]


def page(path: str) -> Page | None:
    """The page at a request's path, which may carry a query, or None if there is none."""
    path = path.partition("?")[0]
    match = _FILE.fullmatch("/editor/index.html" if path == "/" else path)
    if match is None or match["type"] not in _CONTENT_TYPES:
        return None
    try:
        body = files(f"truenib.clients.{match['client']}").joinpath(match["name"]).read_bytes()
    except OSError:
        return None
    headers = {
        "Content-Type": _CONTENT_TYPES[match["type"]],
        "Content-Security-Policy": _WORD_POLICY if match["client"] == "word" else _OWN_POLICY,
        # Word drops ribbon icons that it may not cache.
        "Cache-Control": "max-age=86400" if match["type"] == "png" else "no-cache",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }
    if path == "/word/shortcuts.json":
        headers["Access-Control-Allow-Origin"] = "*"  # Word on the web fetches it from its own origin
    return Page(body, headers)
