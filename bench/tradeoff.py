"""Plots keys saved against wrong suggestions: truenib at several settings of `eagerness`, beside llama.cpp's server.

llama-server -m SmolLM2-360M-Q4_0.gguf -t 2 -np 1 -c 4096 --port 8012 &
python bench/tradeoff.py DATA http://127.0.0.1:8012 docs/images/tradeoff.png
"""

from __future__ import annotations

import argparse
import asyncio
from functools import reduce
from pathlib import Path

import httpx
from in_process import PythonEditor
from matplotlib.figure import Figure
from typist import Score, retype
from writers import passages

from truenib.model import DEFAULT_MODEL
from truenib.model.decoder.decoder import load_decoder
from truenib.server.assistant.settings import Settings


class LlamaEditor:
    """Asks as llama.cpp's editor plug-ins do: greedily, with the prompt cached, and not while typing through."""

    def __init__(self, url: str, tokens: int) -> None:
        self._http, self._tokens = httpx.Client(base_url=url, timeout=120), tokens

    def open(self, before: str) -> None:
        self._text, self._ghost = before, ""

    def type(self, text: str) -> None:
        self._text += text
        self._ghost = self._ghost.removeprefix(text) if self._ghost.startswith(text) else ""

    def suggest(self) -> str:
        request = {"prompt": self._text, "n_predict": self._tokens, "temperature": 0, "cache_prompt": True}
        self._ghost = self._ghost or self._http.post("/completion", json=request).json()["content"].split("\n")[0]
        return self._ghost

    def wait(self, seconds: float) -> None:
        """It does nothing between keys."""


def score(editor, texts: list[tuple[list[str], str, str]]) -> Score:
    scores = []
    for history, before, typed in texts:
        if isinstance(editor, PythonEditor):
            editor.assistant.learning.writing.learn("history", "\n\n".join(history))
            editor.settle()
        editor.open(before)
        scores.append(retype(editor, typed, 0))
    return reduce(Score.add, scores)


def plot(curves: dict[str, dict[str, tuple[float, float]]], picture: Path) -> None:
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, points in curves.items():
        axes.plot(*zip(*points.values(), strict=True), "o-", label=name)
        for label, (wrong, saved) in points.items():
            print(f"{name}, {label}: {saved:.1f}% saved, {wrong:.1f} wrong")
            offset = (-20, 7) if label == "3 tokens" else (7, -10)
            axes.annotate(label, (wrong, saved), offset, textcoords="offset points", fontsize=8)
    axes.set(xlabel="Wrong suggestions per 100 characters", ylabel="Keys saved, %", xlim=(0, 70), ylim=(0, 70))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(picture, dpi=110, metadata={"Software": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("llama")
    parser.add_argument("picture", type=Path)
    parser.add_argument("--passages", type=int, default=5)
    args = parser.parse_args()
    texts, ours = passages(args.data, args.passages), {}
    with asyncio.Runner() as runner:
        editor = PythonEditor(runner, load_decoder(DEFAULT_MODEL, print), patient=True)
        for eagerness in (0, 0.5, 1):
            editor.session.settings = Settings(eagerness=eagerness)
            ours[f"eagerness {eagerness}"] = score(editor, texts)
    theirs = {f"{n} token{'s' * (n > 1)}": score(LlamaEditor(args.llama, n), texts) for n in (1, 3)}
    curves = {"truenib": ours, "llama.cpp": theirs}
    plot(
        {name: {label: (s.wrong_rate, s.saved) for label, s in curve.items()} for name, curve in curves.items()},
        args.picture,
    )


if __name__ == "__main__":
    main()
