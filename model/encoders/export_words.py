"""The recipe for the word encoder: `python -m truenib.model.encoders.export_words MODEL FOLDER`."""

from __future__ import annotations

import sys
from pathlib import Path

import openvino
import torch
from transformers import AutoModel, AutoTokenizer

from truenib.model.prepared import announce


class _StatesAndAttention(torch.nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(name, attn_implementation="eager").eval()

    def forward(self, ids: torch.Tensor, places: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Texts come end to end, and each counts its `places` from 0. None attends to another."""
        texts = (places == 0).cumsum(1)
        mask = (texts[:, :, None] != texts[:, None, :])[:, None] * -1e4
        states = [self.model.embeddings(ids, torch.zeros_like(ids), places)]
        attention = []
        for layer in self.model.encoder.layer:
            attended, weights = layer.attention(states[-1], mask)
            states.append(layer.feed_forward_chunk(attended))
            attention.append(weights[0])
        # The last layer pulls every word towards the sentence's meaning, and the middle one keeps the word's own.
        layers = (states[len(states) // 2], states[-1])
        return torch.stack([torch.nn.functional.normalize(s, dim=-1) for s in layers]).sum(0), torch.cat(attention)


def export(name: str, folder: Path) -> None:
    AutoTokenizer.from_pretrained(name).backend_tokenizer.save(str(folder / "tokenizer.json"))
    announce(f"Converting {name}")
    example = torch.ones((1, 9), dtype=torch.long), torch.arange(9)[None] % 5
    model = openvino.convert_model(_StatesAndAttention(name), example_input=example, input=[[1, -1], [1, -1]])
    openvino.save_model(model, folder / "model.xml")


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
