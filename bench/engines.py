"""Compares the candidates for the CPU engine: the time of a step, and the keys that each saves on the same text.

python bench/engines.py DATA SCRATCH
"""

from __future__ import annotations

import argparse
import asyncio
import time
from dataclasses import replace
from functools import reduce
from pathlib import Path

from in_process import PythonEditor
from typist import Score, retype
from writers import passages

from truenib.model import DEFAULT_MODEL
from truenib.model.decoder.decoder import load_decoder, open_engine
from truenib.model.decoder.engine import Cache, Engine, sequence_step

OTHERS = {"OpenVINO unquantised": None, "OpenVINO int4": {"bits": 4, "group_size": 64}}
CONTEXT = 256


def exported(folder: Path, quantisation: dict | None) -> Engine:
    if not (folder / "openvino_model.xml").exists():
        from truenib.model.decoder.prepare_cpu import export

        export(DEFAULT_MODEL, folder, quantisation)
    return open_engine(folder)


def pytorch() -> Engine:
    import torch
    from transformers import AutoModelForCausalLM

    from truenib.model.decoder.torch_engine import TorchEngine

    return TorchEngine(AutoModelForCausalLM.from_pretrained(DEFAULT_MODEL, dtype=torch.float32), caches=2)


def step_times(engine: Engine) -> str:
    """The best of several steps of each size, after the context, and the time to read that."""
    cache, read, best = Cache(), 0, {}
    engine.run([sequence_step(Cache(), [100] * 8, 0, [0])])
    for size in [CONTEXT, *[1, 3, 8] * 6]:
        step = sequence_step(cache, list(range(1000, 1000 + size)), read, list(range(size))[-8:])
        started = time.perf_counter()
        engine.run([step])
        best[size], read = min(best.get(size, 1e9), time.perf_counter() - started), read + size
    return ", ".join(f"{size}: {1000 * seconds:.0f} ms" for size, seconds in sorted(best.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--passages", type=int, default=8)
    args = parser.parse_args()
    decoder = load_decoder(DEFAULT_MODEL, print)
    engines = {"OpenVINO int8": decoder.engine}
    engines |= {name: exported(args.scratch / name, quantisation) for name, quantisation in OTHERS.items()}
    for name, engine in [*engines.items(), ("PyTorch float32", pytorch())]:
        print(f"{name}, by tokens in a step: {step_times(engine)}", flush=True)
    for name, engine in engines.items():
        with asyncio.Runner() as runner:
            editor, scores = PythonEditor(runner, replace(decoder, engine=engine), patient=True), []
            for _, before, typed in passages(args.data, args.passages):
                editor.open(before)
                scores.append(retype(editor, typed, 0))
        score = reduce(Score.add, scores)
        print(
            f"{name}: {score.saved:.1f}% saved, {score.wrong_rate:.1f} wrong, {score.characters} characters", flush=True
        )


if __name__ == "__main__":
    main()
