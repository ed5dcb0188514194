"""Which reader takes which file. Readers are imported when first needed, since their libraries load slowly."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePath

from truenib.index.document import SourceError
from truenib.index.readers.blocks import Content
from truenib.index.readers.limits import check_size
from truenib.index.readers.own_reports import refuse_own_report

_READERS = {
    suffix: reader
    for reader, suffixes in {
        "readers.text:read_text": ".txt .text",
        "readers.markdown:read_markdown": ".md .markdown",
        "readers.html:read_html": ".html .htm .xhtml",
        "readers.pdf:read_pdf": ".pdf",
        "readers.word:read_word": ".docx",
        "readers.slides:read_slides": ".pptx",
        "readers.sheets:read_sheets": ".xlsx .xlsm",
        "readers.delimited:read_delimited": ".csv .tsv",
        "readers.ocr:read_image": ".png .jpg .jpeg .tif .tiff .bmp .webp",
        "readers.feeds:read_feed": ".rss .atom .xml",
        "edgar.companyfacts:read_companyfacts": ".json",
    }.items()
    for suffix in suffixes.split()
}
_NEWER_FORMAT = {".doc": ".docx", ".rtf": ".docx", ".odt": ".docx", ".xls": ".xlsx", ".ods": ".xlsx", ".ppt": ".pptx"}

SUFFIXES = frozenset(_READERS)
SHEET_SUFFIXES = frozenset({".xlsx", ".xlsm", ".csv", ".tsv"})
MAIL_SUFFIXES = frozenset({".eml", ".mbox"})


def content_of(name: str, data: bytes, progress: Callable[[int], None] | None = lambda _: None) -> Content:
    """`progress` is told how many rows of a long export have been read. With None, its rows stay blocks like others."""
    check_size(len(data))
    suffix = checked_suffix(name)
    if not data:
        raise SourceError("it is empty")
    refuse_own_report(data)
    module, _, function = _READERS[suffix].partition(":")
    reader = getattr(import_module(f"truenib.index.{module}"), function)
    with naming_damage(suffix):
        content: Content = reader(data, progress) if suffix in SHEET_SUFFIXES else reader(data)
    return content


def checked_suffix(name: str) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix in _NEWER_FORMAT:
        raise SourceError(f"{suffix} files are not read; save it as {_NEWER_FORMAT[suffix]}")
    if suffix in MAIL_SUFFIXES:
        raise SourceError("e-mail is no source of facts; `truenib learn` takes it")
    if suffix not in _READERS:
        raise SourceError(f"its type is not one that can be read ({', '.join(sorted(SUFFIXES))})")
    return suffix


@contextmanager
def naming_damage(suffix: str) -> Iterator[None]:
    """Parsers fail on a damaged file in more ways than they document, and no such file may stop a run."""
    try:
        yield
    except SourceError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise SourceError(f"it is damaged, or not really a {suffix} file ({cause})") from error
