"""Both engines, and the tree above them, against transformers."""

import random

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM

from truenib.model.decoder.engine import CACHE_SLOTS, Cache, sequence_step, softmax
from truenib.model.decoder.torch_engine import TorchEngine
from truenib.model.prepared import ModelError
from truenib.model.suggest.tree import TokenTree

SMALL = {"vocab_size": 50, "hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
ARCHITECTURES = {
    "llama": {"num_key_value_heads": 2, "intermediate_size": 96},
    "qwen2": {"num_key_value_heads": 1, "intermediate_size": 96},
    "gpt2": {"bos_token_id": 0, "eos_token_id": 0},
    "gpt_neox": {"intermediate_size": 96},
}
torch.set_num_threads(1)
DEVICES = ["cpu", *["cuda"] * torch.cuda.is_available()]


def small_model(architecture, device):
    torch.manual_seed(0)
    config = AutoConfig.for_model(architecture, **SMALL, **ARCHITECTURES[architecture], initializer_range=0.2)
    return AutoModelForCausalLM.from_config(config).eval().to(device)


def engine_on(model, caches):
    engine = TorchEngine(model, caches)
    if model.device.type == "cuda":
        engine.capture_graphs()
    return engine


def reference(model, tokens):
    with torch.no_grad():
        return model(torch.tensor([tokens], device=model.device)).logits[0, -1].float().cpu().numpy()


def path_to(node):
    return [*path_to(node.parent), node.token] if node else []


def edit_and_branch(tree, chance, vocabulary_size):
    """Changes the text as a writer might, and plans a step with three guesses at what follows."""
    kept = max(0, len(tree.tokens) - chance.choice([0, 0, 1, 9]))
    tree.follow(tree.tokens[:kept] + [chance.randrange(vocabulary_size) for _ in range(chance.choice([1, 2, 12]))])
    first, second = (tree.spine[-1].child(token) for token in chance.sample(range(vocabulary_size), 2))
    guesses = [first, second, first.child(chance.randrange(vocabulary_size))]
    return tree.job([*tree.unread, *guesses], guesses)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_batch_of_edited_drafts_gives_what_transformers_gives(architecture, device, monkeypatch):
    monkeypatch.setattr("truenib.model.suggest.tree.DEAD_SLOTS", 20)
    model, engine = small_model(architecture, device), engine_on(small_model(architecture, device), caches=6)
    chance, trees, rollbacks = random.Random(0), [TokenTree(0) for _ in range(3)], 0
    for _ in range(16):
        jobs = [edit_and_branch(tree, chance, 50) for tree in trees]
        rollbacks += sum(job.step.keep is not None for job in jobs)
        for job, logits in zip(jobs, engine.run([job.step for job in jobs]), strict=True):
            expected = [reference(model, path_to(node)) for node in job.nodes]
            np.testing.assert_allclose(logits, expected, atol=2e-3)
    assert rollbacks >= 3


@pytest.mark.parametrize("device", DEVICES)
def test_a_cache_is_given_back_when_its_draft_goes(device):
    model, engine = small_model("llama", device), engine_on(small_model("llama", device), caches=2)
    for token in range(1, 6):
        logits = engine.run([sequence_step(Cache(), [token, 7], 0, [1])])[0]
        np.testing.assert_allclose(logits[0], reference(model, [token, 7]), atol=2e-3)


def test_a_model_that_cannot_roll_back_is_refused():
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model("bloom", **SMALL))
    with pytest.raises(ModelError, match="rolls back"):
        TorchEngine(model, caches=2)


def test_the_tree_never_outgrows_its_cache():
    tree, chance = TokenTree(0), random.Random(1)
    for _ in range(400):
        if len(tree.tokens) > 800:
            tree.follow(tree.tokens[:100])
        assert edit_and_branch(tree, chance, 50).step.visible.shape[1] <= CACHE_SLOTS


def test_hub_model_on_the_cpu_engine_agrees_with_transformers_after_edits(decoder, monkeypatch):
    monkeypatch.setattr("truenib.model.suggest.tree.DEAD_SLOTS", 2)
    model = AutoModelForCausalLM.from_pretrained(decoder.name, dtype=torch.float32)
    tree, encode = TokenTree(decoder.vocabulary.start_token), decoder.vocabulary.encode
    for text in [
        "Thank you for your order of the",
        "Thank you for your letter. We look",
        "Thank you for your letter. We",
    ]:
        tree.follow(encode(text))
        guesses = [tree.spine[-1].child(encode(word)[0]) for word in (" hope", " are")]
        job = tree.job([*tree.unread, *guesses], guesses)
        for node, logits in zip(guesses, decoder.engine.run([job.step])[0], strict=True):
            distance = np.abs(softmax(logits) - softmax(reference(model, path_to(node)))).sum() / 2
            assert distance < 0.1
