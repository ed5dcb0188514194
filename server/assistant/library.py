"""A fact index and the sources behind it. Every method blocks, and any thread may call it."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from truenib.index.fact import Fact
from truenib.index.store.records import Origin, StoredDocument, StoreError
from truenib.model.prepared import Report
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.home import write_secret

# NumPy, FAISS and the readers are imported on first use, so that the server and `--help` start at once.
if TYPE_CHECKING:
    from truenib.index.document import Document
    from truenib.index.search.fact_index import FactIndex
    from truenib.index.store.store import Store
    from truenib.server.assistant.library_intake import Intake, Outcome

MOST_FACTS = 100


def _silent(_: str) -> None:
    pass


class Library:
    refusal: str | None = None  # why no client may change it

    def __init__(self, folder: Path, reads_files: bool = True) -> None:
        """Without `reads_files`, the paths in the index are another machine's."""
        self.folder, self._reads_files = folder, reads_files
        self.edgar_cache = folder / "edgar"
        self._contact_file = folder / "sec-contact"
        self._opening, self._loading = threading.Lock(), threading.Lock()
        self._store: Store | None = None
        self._index: FactIndex | None = None

    @property
    def store(self) -> Store:
        return self._opened(_silent)

    @property
    def index(self) -> FactIndex:
        return self._loaded(_silent)

    def load(self, report: Report = _silent) -> None:
        self._loaded(report).search("revenue", 1)  # so that the writer's first search is as quick as the rest

    def revision(self) -> int:
        """Changes whenever any process changes the index."""
        with _explained():
            return self.store.revision()

    def search(self, query: str, limit: int = 10, exclude_uri: str | None = None) -> list[Fact]:
        with _explained():
            return self.index.facts(query, min(max(limit, 0), MOST_FACTS), exclude_uri)

    def sources(self) -> list[StoredDocument]:
        with _explained():
            return self.store.documents()

    def add(
        self, places: Iterable[str | Path], report: Report | None = None, depth: int = 0, companies: Iterable[str] = ()
    ) -> Outcome:
        """Adds files, folders, URLs and listed companies. This reads the disk: never pass it a client's `places`."""
        origins = [
            Origin("url", str(place), depth) if _is_url(str(place)) else Origin("path", str(_resolved(place)))
            for place in places
        ]
        origins += [Origin("company", company) for company in companies]
        return self._take(lambda intake: intake.add(origins), report)

    def add_url(self, url: str, public_only: bool = False) -> Outcome:
        """With `public_only`, neither this nor any later refresh fetches from a private address."""
        if not _is_url(url):
            raise TruenibError("An address must begin with http:// or https://.")
        return self._take(lambda intake: intake.add([Origin("public-url" if public_only else "url", url)]), None)

    def add_documents(self, documents: Iterable[Document], origin: str, report: Report | None = None) -> Outcome:
        """Adds documents that are already read. `remove(origin)` takes them out, and a refresh leaves them alone."""
        return self._take(lambda intake: intake.add_documents(documents, Origin("upload", origin)), report)

    def add_company(self, name_or_ticker: str, contact: str | None = None) -> Outcome:
        """Fetches a listed company's figures from SEC EDGAR."""
        if contact:
            self.remember_sec_contact(contact)
        return self.add([], companies=[name_or_ticker])

    def remember_sec_contact(self, contact: str) -> None:
        from truenib.index.document import SourceError
        from truenib.index.edgar import Edgar

        try:
            Edgar(self.edgar_cache, contact)
        except SourceError as error:
            raise TruenibError(f"That contact will not do: {error}.") from error
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_secret(self._contact_file, contact)

    @property
    def sec_contact(self) -> str:
        saved = self._contact_file.read_text("utf-8") if self._contact_file.exists() else ""
        return os.environ.get("TRUENIB_SEC_CONTACT") or saved

    def add_upload(self, name: str, data: bytes, uri: str | None = None) -> Outcome:
        """`uri` only identifies the source. It is never opened, not even by a refresh."""
        with _explained():
            held = self.index.catalog.document_at(uri)
        identity = held.uri if held else uri or upload_uri(name)
        return self._take(lambda intake: intake.upload(name, data, identity), None)

    def refresh(self, report: Report | None = None) -> Outcome:
        return self._take(lambda intake: intake.refresh(), report)

    def remove(self, what: str) -> int:
        """Removes the source with this URI or path, those in this folder, or those that this URL or company brought."""
        path = _resolved(what).as_uri() if what else None
        chosen = [
            source.uri
            for source in self.sources()
            if what in (source.uri, source.origin.location)
            or (path and f"{source.uri}/".startswith(f"{path.rstrip('/')}/"))
        ]
        if not chosen and (company := self.index.companies.named(what)):
            chosen = [source.uri for source in self.index.documents(company) if source.origin.kind == "company"]
        return self.remove_uris(chosen)

    def remove_uris(self, uris: Iterable[str]) -> int:
        with _explained():
            held = [uri for uri in uris if self.store.fingerprint(uri)]
            if held:
                self.store.remove(held, for_good=True)
                self.index.save()
        return len(held)

    def publish(self, snapshot: Path, report: Report = _silent) -> bool:
        """Writes the copy that replicas read. False if they have this one already."""
        from truenib.index.store.snapshot import write_snapshot

        with _explained():
            self._loaded(report).save(report)
            return write_snapshot(self.folder, snapshot)

    def _take(self, work: Callable[[Intake], None], report: Report | None) -> Outcome:
        from truenib.server.assistant.library_intake import Intake

        report = report or _silent
        index = self._loaded(report)
        intake = Intake(self.store, self.edgar_cache, self.sec_contact, report)
        with _explained():
            work(intake)
            index.save(report)
        return intake.outcome

    def _opened(self, report: Report) -> Store:
        with self._opening, _explained():
            if self._store is None:
                from truenib.index.store.store import Store

                self._store = Store(self.folder, report)
            return self._store

    def _loaded(self, report: Report) -> FactIndex:
        with self._loading, _explained():
            if self._index is None:
                from truenib.index.search.fact_index import FactIndex
                from truenib.model.encoders.embedder import EMBEDDER, StaticEmbedder

                store = self._opened(report)
                if self._reads_files and store.outdated():
                    from truenib.server.assistant.library_intake import read_again

                    read_again(store, report)
                index = FactIndex(self.folder, store, StaticEmbedder(EMBEDDER, report))
                index.save(report)
                self._index = index
            return self._index


def upload_uri(name: str) -> str:
    """Identifies a file that a client sent without a URI."""
    return f"upload:{quote(name, errors='replace')}"


def _is_url(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def _resolved(path: str | Path) -> Path:
    return Path(path).expanduser().resolve()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        raise TruenibError(f"{error}.") from error
