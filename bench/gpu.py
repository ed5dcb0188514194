"""Times the GPU engine: one stream beside transformers.generate, then keystrokes over WebSocket for 1 and 64 writers.

    python bench/gpu.py TEXT_FILE [--model NAME] [--random-weights]

With --random-weights only the model's configuration and tokenizer are needed. Its output layer is scaled until it is
about as sure of itself as a trained one, so that suggestions are lengthened about as often.
"""

from __future__ import annotations

import argparse
import asyncio
import multiprocessing
import random
import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from support.client import Client

KEY_INTERVAL_S = 0.2
NEW_TOKENS = 128


def load_model(name: str, random_weights: bool):
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    if not random_weights:
        return AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16).cuda()
    torch.manual_seed(0)
    config = AutoConfig.from_pretrained(name, tie_word_embeddings=False)
    model = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).cuda().eval()
    with torch.no_grad():
        model.lm_head.weight *= 6 / model(torch.arange(64, device="cuda")[None]).logits.std()
    return model


def best_rate(generate) -> float:
    times = []
    for _ in range(4):
        started = time.perf_counter()
        generate()
        times.append(time.perf_counter() - started)
    return NEW_TOKENS / min(times)


def one_stream(name: str, random_weights: bool, prompt: list[int]):
    import torch

    from truenib.model.decoder.engine import Cache, sequence_step
    from truenib.model.decoder.torch_engine import TorchEngine

    model, tokens = load_model(name, random_weights), torch.tensor([prompt], device="cuda")
    options = {"max_new_tokens": NEW_TOKENS, "min_new_tokens": NEW_TOKENS, "do_sample": False, "pad_token_id": 0}
    theirs = best_rate(lambda: model.generate(tokens, **options).cpu())
    with torch.no_grad():
        half = model(tokens).logits[0].float().cpu().numpy()
        exact = load_model(name, random_weights).float()(tokens).logits[0].cpu().numpy()

    started = time.perf_counter()
    engine = TorchEngine(model)
    engine.capture_graphs()
    print(f"{engine.name}: graphs captured in {time.perf_counter() - started:.1f} s")

    def generate() -> None:
        cache, pending, read = Cache(), prompt, 0
        for _ in range(NEW_TOKENS):
            logits = engine.run([sequence_step(cache, pending, read, [len(pending) - 1])])[0]
            pending, read = [int(logits.argmax())], read + len(pending)

    ours = best_rate(generate)
    print(f"One stream: {ours:.0f} tokens a second; transformers.generate {theirs:.0f}; ratio {ours / theirs:.1f}")
    caches = [Cache() for _ in range(64)]
    engine.run([sequence_step(cache, prompt[:-4], 0, []) for cache in caches])
    batched = engine.run([sequence_step(cache, prompt[-4:], len(prompt) - 4, [0, 1, 2, 3]) for cache in caches])
    errors = [np.linalg.norm(logits - exact[-4:]) / np.linalg.norm(exact[-4:]) for logits in [half[-4:], *batched]]
    print(
        f"Error against float32: {max(errors[1:]):.3f} in a batch of 64; transformers in half precision {errors[0]:.3f}"
    )
    return engine


def write(port: int, text: str, seed: int, keys: int) -> list[float]:
    chance, client = random.Random(seed), Client.over_websocket(port)
    client.request("initialize", {"processId": None, "capabilities": {}, "initializationOptions": {"token": "bench"}})
    start = text.index(" ", chance.randrange(1400, len(text) - keys - 50))
    uri = client.open(text[start - 1400 : start])
    time.sleep(4 + chance.random())
    waits = []
    for key in text[start : start + keys]:
        pressed = time.perf_counter()
        client.type(uri, key)
        client.complete(uri)
        waits.append(time.perf_counter() - pressed)
        time.sleep(max(0, KEY_INTERVAL_S - waits[-1]))
    client.close()
    return waits


def write_together(port: int, text: str, seeds: list[int], keys: int) -> list[float]:
    with ThreadPoolExecutor(len(seeds)) as writers:
        return [wait for waits in writers.map(lambda seed: write(port, text, seed, keys), seeds) for wait in waits]


async def keystrokes(decoder, text: str, keys: int) -> None:
    from truenib.server.assistant.assistant import Assistant
    from truenib.server.assistant.home import Home
    from truenib.server.lsp.websocket import listen

    with tempfile.TemporaryDirectory() as home:
        (Path(home) / "token").write_text("bench")
        assistant = Assistant(Home(Path(home)), decoder)
        assistant.learning.writing.learn("earlier", text[: len(text) // 2])
        await assistant.load_decoder()
        port = next(iter((await listen(assistant, 0)).sockets)).getsockname()[1]
        with ProcessPoolExecutor(8, multiprocessing.get_context("spawn")) as pool:
            for writers in (1, 64):
                scheduler, loop = assistant.predictions.scheduler, asyncio.get_running_loop()
                steps, groups = scheduler.steps, [list(range(first, writers, 8)) for first in range(min(8, writers))]
                typing = [
                    loop.run_in_executor(pool, write_together, port, text[len(text) // 2 :], g, keys) for g in groups
                ]
                waits = np.concatenate(await asyncio.gather(*typing)) * 1000
                p50, p90, p99 = np.percentile(waits, [50, 90, 99])
                print(
                    f"{writers} writing: p50 {p50:.1f} ms, p90 {p90:.1f}, p99 {p99:.1f}; {scheduler.steps - steps} steps"
                )


def main() -> None:
    from transformers import AutoTokenizer

    from truenib.model import DEFAULT_MODEL
    from truenib.model.decoder.decoder import Decoder
    from truenib.model.decoder.vocabulary import Vocabulary, token_texts
    from truenib.model.decoder.word_ends import measure_word_ends

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="at least 20,000 characters of prose")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--random-weights", action="store_true")
    parser.add_argument("--keys", type=int, default=150)
    args = parser.parse_args()
    text = re.sub(r"[\d$%]", "", args.text.read_text("utf-8"))  # figures would time the index as well
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    vocabulary = Vocabulary(
        tokenizer.backend_tokenizer, token_texts(tokenizer.backend_tokenizer), tokenizer.eos_token_id
    )
    engine = one_stream(args.model, args.random_weights, vocabulary.encode(text[:3000])[:256])
    decoder = Decoder(args.model, engine, vocabulary, measure_word_ends(engine, vocabulary, lambda _: None), 1024)
    asyncio.run(keystrokes(decoder, text, args.keys))


if __name__ == "__main__":
    main()
