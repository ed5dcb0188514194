"""An author's style and stance: what to train on beside the author's own texts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from truenib.index.language.sentences import sentence_spans
from truenib.model.prepared import Report
from truenib.model.training.corpus import Text
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.home import Home
from truenib.server.assistant.inference import NLI_MODEL
from truenib.server.assistant.library import Library

FEWEST_WORDS, MOST_WORDS = 5, 60  # of a sentence that can take a stance


@dataclass(frozen=True)
class Author:
    topics: tuple[str, ...] = ()  # that the author is to write about; without them, the author's own
    passages: int = 500  # of the fact index, at most
    nli_model: str = NLI_MODEL


def statements(texts: Sequence[str]) -> list[str]:
    sentences = (text[start:end].split() for text in texts for start, end in sentence_spans(text))
    return list(dict.fromkeys(" ".join(words) for words in sentences if FEWEST_WORDS <= len(words) <= MOST_WORDS))


def borrowed_texts(own: Sequence[str], author: Author, model: str, report: Report) -> list[Text]:
    """Passages of the fact index that the author does not contradict, and the author's sentences with new words."""
    from truenib.model.encoders.cross_encoder import CrossEncoder
    from truenib.model.training.stance import Stance
    from truenib.model.training.widening import widened

    library = Library(Home().index)
    if not library.sources():
        raise TruenibError("--author draws on the fact index, which is empty. Fill it with `truenib add`.")
    if not (sentences := statements(own)):
        raise TruenibError("The author's texts hold no whole sentences.")
    library.load(report)
    embedder = library.index.embedder
    stance = Stance(sentences, embedder.embed, CrossEncoder(author.nli_model, report))
    nearest = stance.most_relevant(_passages(library, set(sentences)), author.topics, author.passages)
    kept = stance.agreeing(nearest, report)
    reworded = []
    if author.topics:
        reworded = stance.agreeing(widened(sentences, kept, author.topics, embedder.embed, model, report), report)
    report(f"Kept {len(kept):,} of {len(nearest):,} passages, and {len(reworded):,} sentences with new words")
    return [Text("fact index", text) for text in kept + reworded]


def _passages(library: Library, own: set[str]) -> Iterator[str]:
    """Prose only: a table's row has no style. The author's own texts may be in the index too."""
    for document in library.sources():
        for stored in library.store.passages(document.passages):
            if not stored.passage.is_tabular and set(statements([stored.passage.text])) - own:
                yield stored.passage.text
