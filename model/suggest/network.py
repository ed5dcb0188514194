"""The two small fitted networks: one mixes the model with the writer's phrases, one says how sure to be.

`bench/fit_mixing.py` and `bench/fit_confidence.py` write their weights.
"""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from truenib.model.decoder.engine import Floats


@dataclass(frozen=True)
class Network:
    layers: list[tuple[Floats, Floats]]

    def __call__(self, features: Floats) -> Floats:
        for weights, bias in self.layers[:-1]:
            features = np.maximum(features @ weights + bias, 0)
        weights, bias = self.layers[-1]
        scores: Floats = (features @ weights + bias)[:, 0]
        return scores


@cache
def fitted(name: str) -> Network:
    layers = json.loads(files(__package__).joinpath(f"{name}.json").read_bytes())
    return Network([(np.array(weights, np.float32), np.array(bias, np.float32)) for weights, bias in layers])
