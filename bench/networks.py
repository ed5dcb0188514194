"""The small networks that the fitting scripts train, and the files from which the product reads them."""

from __future__ import annotations

import json
from pathlib import Path

import torch


def new_network(inputs: int, hidden: int) -> torch.nn.Sequential:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    return torch.nn.Sequential(torch.nn.Linear(inputs, hidden), torch.nn.ReLU(), torch.nn.Linear(hidden, 1))


def save_network(network: torch.nn.Sequential, name: str) -> None:
    def rounded(values: torch.Tensor) -> list[float]:
        return values.detach().double().round(decimals=4).tolist()

    layers = [[rounded(layer.weight.T), rounded(layer.bias)] for layer in network[::2]]
    (Path(__file__).parent.parent / "model/suggest" / f"{name}.json").write_text(json.dumps(layers) + "\n")
