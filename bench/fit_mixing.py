"""Fits the network that mixes the model with the writer's phrases, and writes model/suggest/mixing.json.

    python bench/fit_mixing.py DATA SCRATCH

The model reads each sample once; its logits are kept in SCRATCH (4 GB), so that a second fit takes a minute.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from networks import new_network, save_network
from writers import Sample, samples

from truenib.model import DEFAULT_MODEL
from truenib.model.decoder.decoder import Decoder, load_decoder
from truenib.model.decoder.engine import Cache, sequence_step
from truenib.model.memory.phrases import NumberFolding, Phrases
from truenib.model.memory.writing import remembered_tokens
from truenib.model.suggest.mixing import Memory

WARM_UP_TOKENS = 8


def model_logits(decoder: Decoder, tokens: list[int], file: Path) -> np.ndarray:
    if not file.exists():
        logits = decoder.engine.run([sequence_step(Cache(), tokens, 0, list(range(len(tokens))))])[0]
        np.save(file, (logits - logits.max(1, keepdims=True)).astype(np.float16))
    return np.load(file)


def cases(decoder: Decoder, chosen: list[Sample], scratch: Path) -> Iterator[dict[str, torch.Tensor]]:
    """A batch per sample and memory. Each position is judged twice: as it is, and with its first letter typed."""
    vocabulary = decoder.vocabulary
    fold = NumberFolding(vocabulary)
    initials = np.unique([piece[: 1 + piece.startswith(" ")] for piece in vocabulary.pieces], return_inverse=True)[1]
    for number, sample in enumerate(chosen):
        print(f"\r{scratch.name}: sample {number + 1} of {len(chosen)}", end="", flush=True)
        tokens = [vocabulary.start_token, *vocabulary.encode(sample.text)][:400]
        logits = model_logits(decoder, tokens, scratch / f"{number}.npy")
        # Its own history; then none or, as other open drafts are, that of a stranger.
        for kind, history in (("own", sample.history), ("other", chosen[number - 1].history[-1:] * (number % 3 == 0))):
            runs = [remembered_tokens(text, vocabulary, fold) for text in history]
            memory = Memory(vocabulary, fold, [Phrases(np.concatenate(runs)).sort()] if runs else [])
            rows, positions = [], []
            for at in range(WARM_UP_TOKENS, len(tokens) - 1):
                truth, window = tokens[at + 1], fold(tokens[: at + 1])
                chances, candidates, features = memory.weigh(logits[at].astype(np.float32), window, Phrases(window))
                alike = initials == initials[truth]
                marks = [np.full(len(candidates), len(positions)), candidates == truth, alike[candidates]]
                rows.append(np.column_stack([*marks, chances[candidates], features]).astype(np.float32))
                plain = np.exp(logits[at].astype(np.float32))
                alone = [plain[truth] / plain.sum(), plain[truth] / plain[alike].sum()]
                positions.append([chances[truth], chances[alike].sum(), *alone])
            yield {"kind": kind, "rows": torch.tensor(np.vstack(rows)), "positions": torch.tensor(positions)}


def losses(network: torch.nn.Module, case: dict[str, torch.Tensor]) -> torch.Tensor:
    rows, (truth, alike, _, _) = case["rows"], case["positions"].T
    gain = rows[:, 3] * torch.expm1(network(rows[:, 4:])[:, 0].clamp(-12, 12))

    def total(base: torch.Tensor, mask: torch.Tensor | float) -> torch.Tensor:
        return base.index_add(0, rows[:, 0].long(), gain * mask).clamp_min(1e-12).log()

    right = total(truth, rows[:, 1])
    return torch.stack([total(torch.ones_like(truth), 1.0) - right, total(alike, rows[:, 2]) - right], 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--samples", type=int, default=130)
    args = parser.parse_args()
    decoder = load_decoder(DEFAULT_MODEL, print)
    parts = []
    for part, count in enumerate([args.samples, args.samples // 4]):
        (folder := args.scratch / f"part-{part}").mkdir(parents=True, exist_ok=True)
        parts.append(list(cases(decoder, samples(args.data, count, 1700, part), folder)))
    fitting, held_out = parts

    network, epochs = new_network(fitting[0]["rows"].shape[1] - 4, 32), 10
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=epochs * len(fitting))
    for _ in range(epochs):
        for index in torch.randperm(len(fitting)):
            optimiser.zero_grad()
            (losses(network, fitting[index]).sum() / 200).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
    save_network(network, "mixing")

    print("\nNats a token on other writers, as it is and with its first letter typed")
    for kind in ("own", "other"):
        some = [case for case in held_out if case["kind"] == kind]
        alone = -torch.cat([case["positions"][:, 2:] for case in some]).clamp_min(1e-12).log().mean(0)
        mixed = torch.cat([losses(network, case) for case in some]).mean(0).detach()
        print(f"{kind} history: model alone {alone.numpy().round(3)}, mixed {mixed.numpy().round(3)}")


if __name__ == "__main__":
    main()
