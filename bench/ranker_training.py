"""Fits the ranker's networks with PyTorch, through the product's own definition of them."""

from __future__ import annotations

import random
from collections.abc import Sequence
from types import SimpleNamespace

import numpy as np
import torch
from ranker_examples import Example

from truenib.index.verify.ranker import scores, with_indices
from truenib.index.verify.timing import Fit

WORD, HEADS, THEIR_HEADS, GATES, GIST, HIDDEN = 48, 6, 4, 2, 12, 96
COMPONENTS = {"vectors": 96, "attention": 32}
BATCH, EPOCHS, RATE, DECAY, DROPOUT = 32, 12, 6e-3, 0.3, 0.2

Weights = dict[str, np.ndarray]


def _max_over(rows: torch.Tensor, lists: torch.Tensor) -> torch.Tensor:
    size, count, length = lists.shape
    flat = (lists + rows.shape[1] * torch.arange(size)[:, None, None]).reshape(-1, length)
    return torch.nn.functional.embedding_bag(flat, rows.flatten(0, 1), mode="max").reshape(size, count, -1)


# The gradient of `max` touches one element, and that of `amax` all of them.
TORCH = SimpleNamespace(
    tanh=torch.tanh,
    log1p=torch.log1p,
    maximum=torch.maximum,
    concatenate=torch.concatenate,
    amax=lambda array, axis: array.max(axis).values,
    max_over=_max_over,
)


def projections(examples: Sequence[Example]) -> Weights:
    """Principal components. Fitting sees only these, and the saved weights have them folded in."""
    sample, found = [example.arrays for example in examples[:: max(1, len(examples) // 1500)] if example.arrays], {}
    for name, count in COMPONENTS.items():
        rows = np.concatenate([arrays[f"{side}_{name}"] for arrays in sample for side in ("my", "their")], dtype="f4")
        rows = rows[rows.any(axis=1)]
        values, directions = np.linalg.eigh(rows.T @ rows / len(rows))
        found[name] = (directions[:, -count:] * values[-count:] ** -0.25).astype("f4")
        found[name] /= (rows @ found[name]).std() * 2
    return found


def project(example: Example, onto: Weights) -> Example:
    if arrays := example.arrays:
        for name in (f"{side}_{kind}" for side in ("my", "their") for kind in COMPONENTS):
            arrays[name] = (arrays[name].astype("f4") @ onto[name.partition("_")[2]]).astype("f2")
        arrays["figure"] = (arrays["figure"].astype("f4") @ onto["vectors"]).astype("f2")
    return example


def folded(weights: Weights, onto: Weights) -> Weights:
    inputs = {"vectors": "vectors", "attention": "attention", "figure": "vectors"}
    return {name: onto[inputs[name]] @ array if name in inputs else array for name, array in weights.items()}


def fit(examples: Sequence[Example], seed: int, epochs: int = EPOCHS) -> Weights:
    torch.manual_seed(seed)
    chance = random.Random(seed)
    torch.set_flush_denormal(True)
    # Where a source was misread, the candidate that looks right is right.
    examples = [e for e in examples if e.lost != "no reading" and any(isinstance(c.fit, Fit) for c in e.candidates)]
    batches = [batch for _, batch in _batches(examples, chance)]
    weights = _initial(batches[0])
    matrices = [array for array in weights.values() if array.dim() > 1 and len(array) > 8]
    others = [array for array in weights.values() if array.dim() == 1 or len(array) <= 8]
    optimizer = torch.optim.AdamW(
        [{"params": matrices, "weight_decay": DECAY}, {"params": others, "weight_decay": 0}], fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, total_steps=epochs * len(batches), pct_start=0.1)
    for _ in range(epochs):
        for batch in chance.sample(batches, len(batches)):
            batch = _floats(batch)
            logits = _logits(weights, batch, lambda array: array * ((torch.rand_like(array) > DROPOUT) / (1 - DROPOUT)))
            loss = (logits.logsumexp(1) - logits.masked_fill(batch["target"] == 0, -1e4).logsumexp(1)).mean()
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 2)
            optimizer.step()
            schedule.step()
    return {name: array.detach().numpy() for name, array in weights.items()}


def predict(networks: Sequence[Weights], examples: Sequence[Example]) -> list[np.ndarray]:
    found = {}
    tensors = [{name: torch.from_numpy(array) for name, array in weights.items()} for weights in networks]
    for members, batch in _batches([example for example in examples if example.candidates], random.Random(0)):
        batch = _floats(batch)
        rows = torch.stack([_logits(weights, batch).softmax(1) for weights in tensors]).mean(0).numpy()
        found |= {id(example): row[: len(example.candidates)] for example, row in zip(members, rows, strict=True)}
    return [found.get(id(example), np.zeros(0)) for example in examples]


def _logits(weights, batch, dropout=lambda array: array) -> torch.Tensor:
    """With "none" last."""
    logits = scores(TORCH, weights, batch, dropout).masked_fill(batch["mask"] == 0, -1e4)
    return torch.nn.functional.pad(logits, (0, 1))


def _floats(batch):
    return {name: array.long() if name == "words" else array.float() for name, array in batch.items()}


def _batches(examples: Sequence[Example], chance: random.Random):
    """Of like size, so that little is padding."""
    ordered = sorted(examples, key=lambda e: e.arrays["channels"].shape[0] * chance.uniform(0.75, 1.25))
    for first in range(0, len(ordered), BATCH):
        members = ordered[first : first + BATCH]
        rows = [with_indices(example.arrays) for example in members]
        batch = {name: _stacked([row[name] for row in rows], name) for name in rows[0]}
        target = np.zeros((len(members), batch["mask"].shape[1] + 1), "f2")
        for row, example in zip(target, members, strict=True):
            # Without a right candidate, one that the constraints rule out is as good an answer as none.
            ruled_out = [not isinstance(candidate.fit, Fit) for candidate in example.candidates]
            row[: len(ruled_out)], row[-1] = (example.gold, 0) if example.gold.any() else (ruled_out, 1)
        yield members, {**batch, "target": torch.from_numpy(target)}


def _stacked(arrays: list[np.ndarray], name: str) -> torch.Tensor:
    stacked = np.zeros(
        (len(arrays), *np.max([array.shape for array in arrays], axis=0)), "i2" if name == "words" else "f2"
    )
    for row, array in zip(stacked, arrays, strict=True):
        if name == "words":
            row[: len(array)] = array[:, :1]
        row[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked)


def _initial(batch) -> dict[str, torch.Tensor]:
    pooled = 6 * HEADS + 2 + 2 * THEIR_HEADS * (GATES + 1) + 2 * GIST
    layers = {
        "word": (batch["my_features"].shape[-1], WORD), "channels": (batch["channels"].shape[-1], 1),
        "their_match": (WORD, 7), "my_match": (WORD, 7), "naming": (WORD, 1), "my_importance": (WORD, HEADS),
        "gates": (WORD, GATES), "their_importance": (WORD, THEIR_HEADS), "gist": (WORD, GIST),
        "figure": (COMPONENTS["vectors"], GIST), "pooled": (pooled, HIDDEN), "hidden": (HIDDEN, HIDDEN // 2),
        "score": (HIDDEN // 2, 1),
    }  # fmt: skip
    plain = {name: (count, WORD) for name, count in COMPONENTS.items()}
    plain |= {"pairs": (batch["pairs"].shape[-1], HIDDEN), "rivals": (HIDDEN, HIDDEN // 2), "direct": (HIDDEN, 1)}
    weights = {name: torch.randn(shape) * 0.5 / shape[0] ** 0.5 for name, shape in (layers | plain).items()}
    weights |= {f"{name}_bias": torch.zeros(shape[1]) for name, shape in layers.items()}
    weights["channels"][:, 0] = torch.tensor([4.0, 5.0, 3.0, 3.0, 4.0, 3.0])  # every likeness starts out counting
    weights["channels_bias"] -= 4.5
    weights["score_bias"] -= 2
    return {name: array.requires_grad_() for name, array in weights.items()}
