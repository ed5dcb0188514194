"""The recipe for static token vectors: `python -m truenib.model.encoders.distil MODEL FOLDER`."""

from __future__ import annotations

import sys
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from truenib.model.prepared import announce

DIMENSIONS = 256
BATCH = 1024
COMMON_TOKEN_SHARE = 1e-4  # a token that makes up this share of text counts half


def distil(name: str, folder: Path) -> None:
    """Has the model embed each token of its vocabulary alone, and keeps the main directions of the result."""
    model = SentenceTransformer(name, device="cpu")
    tokenizer = model.tokenizer
    batches = []
    for tokens in torch.arange(len(tokenizer)).split(BATCH):
        announce(f"Distilling {name}: {100 * int(tokens[0]) // len(tokenizer)}%")
        ids = torch.tensor([[tokenizer.cls_token_id, token, tokenizer.sep_token_id] for token in tokens.tolist()])
        with torch.inference_mode():
            features = model({"input_ids": ids, "attention_mask": torch.ones_like(ids)})
        batches.append(features["token_embeddings"].mean(dim=1).numpy())
    vectors = np.concatenate(batches)
    vectors -= vectors.mean(axis=0)
    directions = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1][:, :DIMENSIONS]
    vectors = vectors @ directions * _weights(tokenizer.convert_ids_to_tokens(range(len(tokenizer))))[:, None]
    np.save(folder / "vectors.npy", vectors.astype(np.float32))
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))


def _weights(vocabulary: list[str]) -> np.ndarray:
    """Smooth inverse frequency. A vocabulary is in order of frequency, so Zipf's law stands in for a corpus."""
    is_word = np.array([token.removeprefix("##").isalpha() and len(token) > 1 for token in vocabulary])
    frequency = 1 / (np.cumsum(is_word) + 2)
    frequency /= frequency[is_word].sum()
    weights: np.ndarray = COMMON_TOKEN_SHARE / (COMMON_TOKEN_SHARE + frequency)
    weights[~is_word] /= 100  # numbers and punctuation say little about the topic
    return weights


if __name__ == "__main__":
    distil(sys.argv[1], Path(sys.argv[2]))
