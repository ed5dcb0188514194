"""The recipe for a cross-encoder on the CPU: `python -m truenib.model.encoders.export MODEL FOLDER`."""

from __future__ import annotations

import sys

from optimum.intel import OVModelForSequenceClassification, OVWeightQuantizationConfig
from transformers import AutoTokenizer

from truenib.model.prepared import announce


def export(name: str, folder: str) -> None:
    AutoTokenizer.from_pretrained(name).save_pretrained(folder)
    announce(f"Converting {name}")
    int8 = OVWeightQuantizationConfig(bits=8, sym=True)
    model = OVModelForSequenceClassification.from_pretrained(name, export=True, compile=False, quantization_config=int8)
    model.save_pretrained(folder)


if __name__ == "__main__":
    export(*sys.argv[1:])
