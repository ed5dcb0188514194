"""A small network that shares the probability among a claim's candidates and "none of them".

It learns which words name a figure, matches them softly in both directions, and sums up what is left unaccounted for
on either side. The one definition runs on NumPy here, and on PyTorch in bench/fit_ranker.py.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from truenib.index.verify.similarity import COSINE, EXACT

WEIGHTS_FILE = Path(__file__).with_name("ranker.npz")

Array = Any  # of either library, with a batch as its first axis
Arrays = Mapping[str, Array]
NUMPY = SimpleNamespace(
    tanh=np.tanh,
    log1p=np.log1p,
    maximum=np.maximum,
    concatenate=np.concatenate,
    amax=np.amax,
    max_over=lambda rows, lists: rows[np.arange(len(rows))[:, None, None], lists].max(axis=2),
)


def probabilities(arrays: Arrays) -> np.ndarray:
    """One for each candidate. What they leave is the probability of none. Several networks' answers are averaged."""
    batch = {name: array[None] for name, array in with_indices(arrays).items()}
    logits = np.concatenate([scores(NUMPY, weights, batch) for weights in _networks()])
    odds = np.exp(np.minimum(logits, 50))
    return np.asarray((odds / (1 + odds.sum(axis=1, keepdims=True))).mean(axis=0))


def with_indices(arrays: Arrays) -> dict[str, np.ndarray]:
    """Adds each candidate's words as a list, padded with its first, and the masks that a batch's padding needs."""
    members = arrays["members"]
    counts = members.sum(axis=1).astype(int)
    order = np.argsort(-members, axis=1, kind="stable")[:, : max(counts.max(), 1)]
    words = np.where(np.arange(order.shape[1]) < counts[:, None], order, order[:, :1])
    masks = {"my_mask": np.ones(len(arrays["my_features"]), np.float32), "mask": np.ones(len(members), np.float32)}
    return {**arrays, "words": words, **masks}


def scores(xp: Any, w: Arrays, x: Arrays, dropout: Callable[[Array], Array] = lambda array: array) -> Array:
    """Log odds against "none". `xp` has the functions of `NUMPY`."""

    def layer(name: str, inputs: Array) -> Array:
        return inputs @ w[name] + w[f"{name}_bias"]

    def sigmoid(array: Array) -> Array:
        return 0.5 + 0.5 * xp.tanh(array / 2)

    def words(side: str) -> Array:
        read = dropout(x[f"{side}_vectors"] @ w["vectors"]) + dropout(x[f"{side}_attention"] @ w["attention"])
        return dropout((layer("word", x[f"{side}_features"]) + read).clip(min=0))

    mine, theirs, channels = words("my"), words("their"), x["channels"]
    my_mask, mask = x["my_mask"][..., None], x["mask"][..., None]

    # How far each of their words stands for each of mine.
    left, right = layer("their_match", theirs), layer("my_match", mine)
    trust = left[:, :, None, 0] + right[:, None, :, 0]
    logit = (
        layer("channels", channels)[..., 0]
        + trust * channels[..., COSINE]
        + left[..., 1:] @ right[..., 1:].swapaxes(1, 2)
    )
    match = xp.maximum(sigmoid(logit), channels[..., EXACT]) * my_mask.swapaxes(1, 2)

    # My words, as each candidate accounts for them: anywhere, in the words that name it, and less well than a rival.
    naming = sigmoid(layer("naming", theirs))
    anywhere, named = (xp.max_over(one, x["words"]) for one in (match, match * naming))
    behind = xp.amax(named * mask, 1)[:, None] - named
    importance = sigmoid(layer("my_importance", mine)) * my_mask
    pooled = [
        xp.log1p(2 * (one @ importance).clip(min=0)) for one in (anywhere, named, 1 - anywhere, 1 - named, behind)
    ]
    pooled.append(named @ importance / (importance.sum(1)[:, None] + 0.1))
    pooled.append(xp.amax((1 - anywhere)[..., None] * importance[:, None, :, :2], 2))

    # Their words, as my sentence accounts for them.
    gates = sigmoid(layer("gates", mine))
    covered = [xp.amax(match, 2), *(xp.amax(match * gates[:, None, :, n], 2) for n in range(gates.shape[-1]))]
    weight = sigmoid(layer("their_importance", theirs))
    total = x["members"] @ weight
    for cover in covered:
        accounted = x["members"] @ (weight * cover[..., None])
        pooled += [accounted / (total + 0.1), xp.log1p(2 * (total - accounted).clip(min=0))]

    # Whether it is the kind of thing that the sentence calls for.
    gist = x["members"] @ (naming * layer("gist", theirs)) / (x["members"] @ naming + 0.1)
    called_for = xp.tanh(layer("figure", dropout(x["figure"])))[:, None]
    pooled += [gist * called_for, called_for + 0 * gist]

    hidden = dropout((layer("pooled", xp.concatenate(pooled, axis=2)) + x["pairs"] @ w["pairs"]).clip(min=0))
    rivals = xp.amax(hidden * mask, 1)[:, None]
    return (layer("score", (layer("hidden", hidden) + rivals @ w["rivals"]).clip(min=0)) + hidden @ w["direct"])[..., 0]


@cache
def _networks() -> list[dict[str, np.ndarray]]:
    with np.load(WEIGHTS_FILE) as saved:
        stacked = {name: saved[name].astype(np.float32) for name in saved.files}
    return [{name: array[nth] for name, array in stacked.items()} for nth in range(len(stacked["word"]))]
