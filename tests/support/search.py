"""Builds indexes from plain text. Every company in the tests is fictional."""

from functools import cache

from truenib.index.document import Document, Passage
from truenib.index.search.subject import subject_of
from truenib.index.store.records import Origin
from truenib.model.encoders.embedder import EMBEDDER, StaticEmbedder


@cache
def embedder():
    return StaticEmbedder(EMBEDDER, print)


def document(title, *lines, **fields):
    passages = tuple(Passage(line, line=number) for number, line in enumerate(lines, 1))
    return Document(f"test:{title}", title, passages, **fields)


def put(store, *documents):
    for one in documents:
        store.put(one, subject_of(one), Origin("upload", one.uri), repr(one))


def write_report(file, company, revenue):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        f"# {company} annual report 2023\n\n"
        f'{company} Inc. (the "Company") makes lanterns.\n\n'
        f"Revenue was ${revenue} million in 2023.\n"
    )
    return file
