"""Brings sources into the store. It does only what has changed, and a bad source does not stop the rest."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from truenib.index.document import Document, SourceError
from truenib.index.readers import LARGEST_FILE, read_bytes, read_file, walk
from truenib.index.search.subject import subject_of
from truenib.index.store.exports import packed_export
from truenib.index.store.records import Origin, StoredDocument
from truenib.index.store.store import Store
from truenib.model.prepared import Report
from truenib.model.priority import yield_to_keystrokes


@dataclass(frozen=True, slots=True)
class Failure:
    source: str
    reason: str


@dataclass(slots=True)
class Outcome:
    added: int = 0  # or replaced
    unchanged: int = 0
    removed: int = 0  # files that are no longer in their folder
    failures: list[Failure] = field(default_factory=list)
    skipped: list[Failure] = field(default_factory=list)  # pages that a site or a feed only pointed to


class Intake:
    """One run of `add` or `refresh`."""

    def __init__(self, store: Store, edgar_cache: Path, sec_contact: str, report: Report) -> None:
        self.outcome = Outcome()
        self._store, self._report = store, report
        self._edgar_cache, self._sec_contact = edgar_cache, sec_contact
        self._refreshing = False

    def add(self, origins: Iterable[Origin]) -> None:
        readers = {"path": self._add_path, "url": self._add_url, "company": self._add_company}
        readers["public-url"] = self._add_url
        for origin in dict.fromkeys(origins):
            with self._noting_failure(origin.location):
                readers[origin.kind](origin)

    def add_documents(self, documents: Iterable[Document], origin: Origin) -> None:
        for document in documents:
            if document.uri in self._held and self._held[document.uri].origin != origin:
                self.outcome.unchanged += 1
            else:
                with self._noting_failure(document.uri):
                    self._put_fetched(document, origin)

    def refresh(self) -> None:
        self._refreshing = True
        self.add(source.origin for source in self._held.values() if source.origin.kind != "upload")

    def upload(self, name: str, data: bytes, uri: str) -> None:
        fingerprint = hashlib.sha256(data).hexdigest()
        with self._noting_failure(name):
            if self._is_current(uri, fingerprint):
                self.outcome.unchanged += 1
            else:
                self._put(
                    read_bytes(name, data, uri, partial(self._report_rows, f"Reading {name}")),
                    Origin("upload", uri),
                    fingerprint,
                )

    @cached_property
    def _held(self) -> dict[str, StoredDocument]:
        return {source.uri: source for source in self._store.documents()}

    @cached_property
    def _outdated(self) -> set[str]:
        return {source.uri for source in self._store.outdated()}

    def _is_current(self, uri: str, fingerprint: str) -> bool:
        return self._store.fingerprint(uri) == fingerprint and uri not in self._outdated

    def _add_path(self, origin: Origin) -> None:
        root = Path(origin.location)
        if not root.exists():
            raise SourceError("there is no such file or folder")
        files = {file.resolve().as_uri(): file for file in walk(root)}
        if not files and root.is_dir():  # perhaps a drive that is not mounted, so its facts stay
            raise SourceError("the folder holds no file that truenib reads")
        for number, (uri, file) in enumerate(files.items(), 1):
            self._report(reading := f"Reading {file.name} ({number} of {len(files)})")
            with self._noting_failure(str(file)):
                fingerprint = _fingerprint_of(file)
                if self._is_wanted(uri, fingerprint, origin):
                    self._put(read_file(file, partial(self._report_rows, reading)), origin, fingerprint)
        if root.is_dir():
            self._drop_missing(origin, files.keys())

    def _report_rows(self, reading: str, rows: int) -> None:
        yield_to_keystrokes()
        self._report(f"{reading}: {rows:,} rows")

    def _drop_missing(self, origin: Origin, present: Iterable[str]) -> None:
        absent = {uri for uri, source in self._held.items() if source.origin == origin}.difference(present)
        if gone := [uri for uri in absent if _is_deleted(uri)]:
            self._store.remove(gone, for_good=False)
            self.outcome.removed += len(gone)

    def _add_url(self, origin: Origin) -> None:
        from truenib.index.web import Failed, Scraped, Validators, scrape
        from truenib.index.web.fetching import Manners

        self._report(f"Fetching {origin.location}")
        known = {uri: Validators.from_json(saved) for uri, saved in self._store.validators().items()}
        manners = Manners(private=False) if origin.kind == "public-url" else None
        for result in scrape(origin.location, origin.depth, known, manners=manners):
            if isinstance(result, Scraped):
                self._report(f"Fetched {result.document.uri}")
                self._put_fetched(result.document, origin, result.validators.to_json())
            elif isinstance(result, Failed):
                noted = self.outcome.skipped if result.linked else self.outcome.failures
                noted.append(Failure(result.uri, result.reason))
            else:
                self._note_unchanged(result.uri, origin)

    def _add_company(self, origin: Origin) -> None:
        from truenib.index.edgar import Edgar

        self._report(f"Fetching the filings of {origin.location}")
        edgar = Edgar(self._edgar_cache, self._sec_contact)
        self._put_fetched(edgar.read(edgar.find(origin.location)), origin)

    def _put_fetched(self, document: Document, origin: Origin, validators: str | None = None) -> None:
        long = [packed_export(export) for export in document.exports if not export.has_readings]  # in no passage
        fingerprint = hashlib.sha256((ascii(document) + "".join(map(ascii, long))).encode()).hexdigest()
        if self._is_wanted(document.uri, fingerprint, origin, validators):
            self._put(document, origin, fingerprint, validators)

    def _is_wanted(self, uri: str, fingerprint: str, origin: Origin, validators: str | None = None) -> bool:
        if self._is_current(uri, fingerprint):
            self._note_unchanged(uri, origin, validators)
            return False
        return not (self._refreshing and self._store.was_removed(uri))

    def _note_unchanged(self, uri: str, origin: Origin, validators: str | None = None) -> None:
        self.outcome.unchanged += 1
        if uri in self._held and (validators or self._held[uri].origin != origin):
            self._store.set_origin(uri, origin, validators)

    def _put(self, document: Document, origin: Origin, fingerprint: str, validators: str | None = None) -> None:
        yield_to_keystrokes()
        self._store.put(document, subject_of(document), origin, fingerprint, validators)
        self.outcome.added += 1

    @contextmanager
    def _noting_failure(self, source: str) -> Iterator[None]:
        try:
            yield
        except SourceError as error:
            self.outcome.failures.append(Failure(source, str(error)))
        except OSError as error:
            self.outcome.failures.append(Failure(source, error.strerror or str(error)))
        except UnicodeEncodeError:
            self.outcome.failures.append(Failure(source, "its name or its text is not valid Unicode"))


def read_again(store: Store, report: Report) -> None:
    """Gives the files of an upgraded index their exact cells. One that is out of reach waits for a later start."""
    files = {source: _path_of(source.uri) for source in store.outdated() if source.origin.kind == "path"}
    files = {source: file for source, file in files.items() if os.path.isfile(file)}  # noqa: PTH113 (never raises)
    for number, (source, file) in enumerate(files.items(), 1):
        report(f"Reading {file.name} again ({number} of {len(files)})")
        with suppress(OSError):
            with suppress(SourceError):
                if _fingerprint_of(file) == store.fingerprint(source.uri):
                    document = replace(read_file(file), uri=source.uri)
                    yield_to_keystrokes()
                    store.renew(source, document, subject_of(document))
            store.keep_as_converted(source)  # if it has changed, or can no longer be read


def _fingerprint_of(file: Path) -> str:
    if not file.is_file() or file.stat().st_size > LARGEST_FILE:
        return ""  # the reader refuses it, and says why
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _path_of(uri: str) -> Path:
    from urllib.request import url2pathname

    return Path(url2pathname(uri.removeprefix("file:")))


def _is_deleted(uri: str) -> bool:
    """A file that only cannot be reached, as in a folder that may not be listed, is not deleted."""
    try:
        _path_of(uri).stat()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False
