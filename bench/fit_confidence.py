"""Fits the network that says how likely a word is to be right, and writes model/suggest/confidence.json.

    python bench/fit_confidence.py DATA SCRATCH

It types samples key by key against the real engine, so fit the mixing first. What it saw is kept in SCRATCH.
"""

from __future__ import annotations

import argparse
import pickle
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from networks import new_network, save_network
from writers import Sample, samples

from truenib.model import DEFAULT_MODEL
from truenib.model.decoder.decoder import Decoder, load_decoder
from truenib.model.memory.phrases import NumberFolding, Phrases
from truenib.model.memory.writing import remembered_tokens
from truenib.model.suggest.confidence import features
from truenib.model.suggest.mixing import Memory
from truenib.model.suggest.predictor import Predictor
from truenib.model.suggest.suggestions import Bars, confident
from truenib.model.suggest.window import Window
from truenib.model.suggest.words import look
from truenib.server.assistant.draft import Draft

TYPED = 300
Offer = tuple[str, float, list[float]]  # a word, the share of its stem that it is, and its features


def likeliest_words(window: Window) -> Iterator[Offer]:
    outlook = look(window, window.anchor, window.typed)
    for _ in range(20):
        if not outlook.words or (word := outlook.words[0]).stem < 0.15:
            return
        yield word.text, word.whole / word.stem, features(window, outlook, word)
        if not word.node.known:
            return
        outlook = look(window, word.node, "", new_word=True)


def retype(decoder: Decoder, sample: Sample, learned: bool) -> list[tuple[str, str, list[Offer]]]:
    """For each key: the text before it, the text to come, and the words on offer."""
    fold = NumberFolding(decoder.vocabulary)
    runs = [remembered_tokens(text, decoder.vocabulary, fold) for text in sample.history if learned]
    predictor = Predictor(
        decoder, Memory(decoder.vocabulary, fold, [Phrases(np.concatenate(runs)).sort()] if runs else [])
    )
    draft, keys = Draft("sample", sample.text), []
    for cursor in range(sample.text.index(" ", max(30, len(sample.text) - TYPED)), len(sample.text)):
        predictor.context.move(draft, cursor)
        while (found := confident(predictor.context.window, Bars.at(1), str)).blind:
            job = predictor.job_for(found.needs)
            job.finish(decoder.engine.run([job.step])[0])
        keys.append((sample.text[:cursor], sample.text[cursor:], list(likeliest_words(predictor.context.window))))
        while job := predictor.job_ahead():
            job.finish(decoder.engine.run([job.step])[0])
    return keys


def examples(keys: list[tuple[str, str, list[Offer]]]) -> Iterator[list[float]]:
    """Features, then whether the word was right. A word counts only if those before it were."""
    for _, wanted, offers in keys:
        for text, whole_share, values in offers:
            whole = wanted.startswith(text) and not (text[-1].isalnum() and wanted[len(text) :][:1].isalnum())
            yield [*values, whole or (whole_share < 1 and wanted.startswith(text))]
            if not whole:
                break
            wanted = wanted[len(text) :]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--samples", type=int, default=60)
    args = parser.parse_args()
    decoder, rows = load_decoder(DEFAULT_MODEL, print), []
    args.scratch.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(samples(args.data, args.samples, 1100, part=1)):  # not the mixing's writers
        if not (file := args.scratch / f"keys-{number}.pickle").exists():
            print(f"\rSample {number + 1} of {args.samples}", end="", flush=True)
            file.write_bytes(pickle.dumps(retype(decoder, sample, learned=number % 3 > 0)))
        rows.append(torch.tensor(list(examples(pickle.loads(file.read_bytes()))), dtype=torch.float32))
    held_out = torch.cat(rows[::4])
    fitting = torch.cat([part for number, part in enumerate(rows) if number % 4])

    network = new_network(fitting.shape[1] - 1, 12)
    optimiser = torch.optim.Adam(network.parameters(), 0.02, weight_decay=1e-3)
    for _ in range(600):
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(network(fitting[:, :-1]), fitting[:, -1:]).backward()
        optimiser.step()
    save_network(network, "confidence")

    said, right = network(held_out[:, :-1])[:, 0].sigmoid().detach(), held_out[:, -1]
    print("\nOn samples left out of the fit\nconfidence  words  right")
    for tenth in range(1, 10):
        some = (said * 10).int() == tenth
        print(f"{said[some].mean():10.0%} {some.sum():6} {right[some].mean():6.0%}")


if __name__ == "__main__":
    main()
