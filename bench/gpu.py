"""Times the GPU engine: one stream beside transformers.generate, then keystrokes over WebSocket for 1 and 64 writers.

    python bench/gpu.py [--model NAME] [--random-weights]

With --random-weights only the model's configuration and tokenizer are needed. Its output layer is scaled until it
writes common words, and is about as sure of them as a trained model.
"""

from __future__ import annotations

import argparse
import asyncio
import multiprocessing
import random
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial, reduce
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
from typist import Client, LspEditor, Score, retype

KEY_INTERVAL_S = 0.2
NEW_TOKENS = 128
CONTEXT_TOKENS, TYPED_TOKENS = 280, 50


def load_model(name: str, random_words: list[int] | None):
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM

    if not random_words:
        return AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16).cuda()
    torch.manual_seed(0)
    with torch.device("cuda"), torch.no_grad():
        config = AutoConfig.from_pretrained(name, tie_word_embeddings=False)
        model = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).eval()
        model.get_input_embeddings().weight *= 100  # so that what comes next depends on the last word
        scale = torch.zeros(config.vocab_size, 1)
        scale[random_words] = 4.5 / model(torch.tensor([random_words[:64]])).logits.std().item()
        model.lm_head.weight *= scale
    return model


def best_rate(generate) -> float:
    times = []
    for _ in range(4):
        started = time.perf_counter()
        generate()
        times.append(time.perf_counter() - started)
    return NEW_TOKENS / min(times)


def one_stream(load, prompt: list[int]):
    import torch

    from truenib.model.decoder.engine import Cache, sequence_step
    from truenib.model.decoder.torch_engine import TorchEngine

    model, tokens = load(), torch.tensor([prompt], device="cuda")
    options = {"max_new_tokens": NEW_TOKENS, "min_new_tokens": NEW_TOKENS, "do_sample": False, "pad_token_id": 0}
    theirs = best_rate(lambda: model.generate(tokens, **options).cpu())
    with torch.no_grad():
        half = model(tokens).logits[0].float().cpu().numpy()
        exact = load().float()(tokens).logits[0].cpu().numpy()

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


def own_texts(engine, vocabulary, count: int) -> list[list[str]]:
    """Samples of the model. It foresees them about as well as a trained model foresees people."""
    from truenib.model.decoder.engine import Cache, sequence_step, softmax

    chance, caches = np.random.default_rng(0), [Cache() for _ in range(count)]
    texts = [[vocabulary.start_token] for _ in range(count)]
    for read in range(CONTEXT_TOKENS + TYPED_TOKENS):
        steps = [sequence_step(cache, text[-1:], read, [0]) for cache, text in zip(caches, texts, strict=True)]
        for text, logits in zip(texts, engine.run(steps), strict=True):
            sums = softmax(logits[0]).cumsum()
            text.append(int(sums.searchsorted(chance.random() * sums[-1])))
    return [[vocabulary.pieces[token] for token in text[1:]] for text in texts]


def write(port: int, pieces: list[str]) -> Score:
    client = Client.over_websocket(port)
    pulls = {"textDocument": {"diagnostic": {}}}  # so that no check runs unasked
    client.request(
        "initialize", {"processId": None, "capabilities": pulls, "initializationOptions": {"token": "bench"}}
    )
    editor = LspEditor(client)
    editor.open("".join(pieces[:CONTEXT_TOKENS]))
    time.sleep(4 + random.random())
    score = retype(editor, "".join(pieces[CONTEXT_TOKENS:]), KEY_INTERVAL_S)
    client.close()
    return score


def write_together(port: int, texts: list[list[str]]) -> Score:
    with ThreadPoolExecutor(len(texts)) as writers:
        return reduce(Score.add, writers.map(partial(write, port), texts))


async def keystrokes(decoder, texts: list[list[str]]) -> None:
    from truenib.server.assistant.assistant import Assistant
    from truenib.server.assistant.home import Home
    from truenib.server.lsp.websocket import listening

    with tempfile.TemporaryDirectory() as home:
        assistant = Assistant(Home(Path(home)), decoder)
        await assistant.load_decoder()
        scheduler, loop = assistant.predictions.scheduler, asyncio.get_running_loop()
        async with listening(assistant, 0, "bench") as (url,):
            write_all = partial(write_together, urlsplit(url).port)
            with ProcessPoolExecutor(8, multiprocessing.get_context("spawn")) as pool:
                for groups in ([texts[:1]], [texts[first::8] for first in range(8)]):
                    tokens = scheduler.tokens
                    scores = await asyncio.gather(*(loop.run_in_executor(pool, write_all, group) for group in groups))
                    score, writers = reduce(Score.add, scores), sum(map(len, groups))
                    per_key = (scheduler.tokens - tokens - writers * CONTEXT_TOKENS) / len(score.waits)
                    print(f"{writers} writing: {score}; {per_key:.1f} tokens run a key")


def main() -> None:
    from transformers import AutoTokenizer

    from truenib.model import DEFAULT_MODEL
    from truenib.model.decoder.decoder import Decoder
    from truenib.model.decoder.vocabulary import Vocabulary, token_texts
    from truenib.model.decoder.word_ends import measure_word_ends

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--random-weights", action="store_true")
    args = parser.parse_args()
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    pieces = token_texts(tokenizer.backend_tokenizer)
    vocabulary = Vocabulary(tokenizer.backend_tokenizer, pieces, tokenizer.eos_token_id)
    words = [token for token, piece in enumerate(pieces) if re.fullmatch(" [a-z]{2,}", piece)][:3000]
    engine = one_stream(partial(load_model, args.model, words if args.random_weights else None), words[:256])
    decoder = Decoder(args.model, engine, vocabulary, measure_word_ends(engine, vocabulary, lambda _: None), 1024)
    asyncio.run(keystrokes(decoder, own_texts(engine, vocabulary, 64)))


if __name__ == "__main__":
    main()
