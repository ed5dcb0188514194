"""The GPU engine: a transformers model on a static cache, replayed as CUDA graphs, many drafts a step.

It also runs on the CPU, without graphs, which is how it is tested.
"""

from __future__ import annotations

import weakref
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from transformers import AttentionInterface

from truenib.model.decoder.engine import CACHE_SLOTS, CANNOT_ROLL_BACK, Floats, Pace, Step
from truenib.model.prepared import ModelError

# A graph has fixed shapes, so steps are padded to the next of these widths, and batches to a power of two.
LARGEST_BATCH_BY_WIDTH = {4: 64, 16: 64, 128: 4, 512: 1}
MOST_CACHES = 160
SHARE_OF_FREE_MEMORY = 0.25


@dataclass
class _Batch:
    """The inputs of one shape, at fixed addresses."""

    numbers: torch.Tensor  # token, position, cache and slot: [4, drafts, width]
    visible: torch.Tensor
    graph: torch.cuda.CUDAGraph | None = None
    logits: torch.Tensor | None = None


class TorchEngine:
    def __init__(self, model: Any, caches: int | None = None) -> None:
        self._model, self._device = model.eval(), model.device
        self._on_gpu = self._device.type == "cuda"
        self.name = torch.cuda.get_device_name(self._device) if self._on_gpu else "CPU (PyTorch)"
        config = model.config.get_text_config()
        heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
        head_size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        layers = config.num_hidden_layers
        if caches is None:
            bytes_each = layers * 2 * heads * CACHE_SLOTS * head_size * model.dtype.itemsize
            caches = int(SHARE_OF_FREE_MEMORY * torch.cuda.mem_get_info(self._device)[0] / bytes_each)
            caches = max(2, min(caches, MOST_CACHES))
        self.pace = Pace(512, 128, guesses=4, batch=min(64, caches // 2), caches=caches, ahead=8)
        # The last cache takes what padding writes.
        shape = (layers, 2, caches + 1, heads, CACHE_SLOTS, head_size)
        self._pool = torch.zeros(shape, dtype=model.dtype, device=self._device)
        self._free, self._spare = list(range(caches)), caches
        self._batches: dict[tuple[int, int], _Batch] = {}
        self._attend_to_pool()
        _fuse_norms(model)

    @torch.inference_mode()
    def capture_graphs(self) -> None:
        """Records every shape now, so that no keystroke waits for it."""
        memory = torch.cuda.graph_pool_handle()
        for width, largest in LARGEST_BATCH_BY_WIDTH.items():
            for power in range(_padded(min(largest, self.pace.batch)).bit_length()):
                batch = self._batch(2**power, width)
                self._forward(batch)  # libraries set themselves up on first use, which cannot be recorded
                batch.graph = torch.cuda.CUDAGraph()
                with torch.cuda.graph(batch.graph, memory, capture_error_mode="thread_local"):
                    batch.logits = self._forward(batch)

    @torch.inference_mode()
    def run(self, steps: Sequence[Step]) -> list[Floats]:
        by_width = defaultdict(list)
        for step in steps:
            self._ready_cache(step)
            by_width[next(width for width in LARGEST_BATCH_BY_WIDTH if width >= len(step.tokens))].append(step)
        results: dict[int, Floats] = {}
        for width, alike in by_width.items():
            size = LARGEST_BATCH_BY_WIDTH[width]
            for start in range(0, len(alike), size):
                group = alike[start : start + size]
                results.update(zip(map(id, group), self._run_batch(group, width), strict=True))
        return [results[id(step)] for step in steps]

    def _ready_cache(self, step: Step) -> None:
        if step.cache.state is None:
            step.cache.state = self._free.pop()
            weakref.finalize(step.cache, self._free.append, step.cache.state)
        if step.keep is not None:
            cache = self._pool[:, :, step.cache.state]
            cache[..., : len(step.keep), :] = cache[..., step.keep, :]

    def _run_batch(self, steps: list[Step], width: int) -> list[Floats]:
        batch = self._batch(_padded(len(steps)), width)
        numbers, visible = np.zeros(batch.numbers.shape, np.int64), np.zeros(batch.visible.shape, bool)
        numbers[2] = self._spare
        for row, step in enumerate(steps):
            count, slots = step.visible.shape
            numbers[:, row, :count] = (
                step.tokens,
                step.positions,
                [step.cache.state] * count,
                range(slots - count, slots),
            )
            visible[row, :count, :slots] = step.visible
        batch.numbers.copy_(torch.from_numpy(numbers))
        batch.visible.copy_(torch.from_numpy(visible))
        if batch.graph:
            batch.graph.replay()
        logits = batch.logits if batch.logits is not None else self._forward(batch)
        wanted = [row * width + index for row, step in enumerate(steps) for index in step.wanted]
        rows = torch.empty(len(wanted), logits.shape[-1], pin_memory=self._on_gpu)
        rows.copy_(logits.flatten(0, 1)[wanted].float())
        return np.split(rows.numpy(), np.cumsum([len(step.wanted) for step in steps[:-1]], dtype=int))

    def _batch(self, size: int, width: int) -> _Batch:
        if (size, width) not in self._batches:
            numbers = torch.zeros(4, size, width, dtype=torch.long, device=self._device)
            numbers[2] = self._spare
            visible = torch.zeros(size, width, CACHE_SLOTS, dtype=torch.bool, device=self._device)
            self._batches[size, width] = _Batch(numbers, visible)
        return self._batches[size, width]

    def _forward(self, batch: _Batch) -> torch.Tensor:
        tokens, positions, caches, slots = batch.numbers
        groups = self._model.config.get_text_config().num_attention_heads // self._pool.shape[3]
        bias = torch.zeros_like(batch.visible, dtype=self._pool.dtype).masked_fill_(~batch.visible, -1e4)
        self._current = caches, slots, bias.repeat(1, groups, 1)[:, None]
        # A mask of four dimensions tells transformers not to build its own.
        output = self._model(tokens, position_ids=positions, attention_mask=bias[:, None], use_cache=False)
        logits: torch.Tensor = output.logits
        return logits

    def _attend_to_pool(self) -> None:
        name = f"truenib_{id(self)}"
        attend = weakref.WeakMethod(self._attend)  # transformers keeps what is registered for good
        AttentionInterface.register(name, lambda *args, **options: attend()(*args, **options))  # type: ignore[misc]
        self._model.set_attn_implementation(name)
        if self._model.config._attn_implementation != name:
            raise ModelError(CANNOT_ROLL_BACK)

    def _attend(
        self, module: Any, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, _: Any, **options: Any
    ) -> tuple[torch.Tensor, None]:
        caches, slots, bias = self._current
        layer = self._pool[module.layer_idx]
        layer[0][caches, :, slots] = key.transpose(1, 2)
        layer[1][caches, :, slots] = value.transpose(1, 2)
        keys, values = layer.index_select(1, caches[:, 0])
        # Query heads that share a key head go through as further rows, which spares copying the keys for each.
        rows = query.reshape(query.shape[0], keys.shape[1], -1, query.shape[-1])
        mixed = torch.nn.functional.scaled_dot_product_attention(rows, keys, values, bias, scale=options.get("scaling"))
        return mixed.reshape(query.shape).transpose(1, 2).contiguous(), None


def _fuse_norms(model: torch.nn.Module) -> None:
    """A step's time goes on the number of kernels, and transformers spends seven on a norm that takes one."""
    for module in model.modules():
        if type(module).__name__.endswith("RMSNorm") and hasattr(module, "variance_epsilon"):
            weight: Any = module.weight
            options: dict[str, Any] = {
                "normalized_shape": weight.shape,
                "weight": weight,
                "eps": module.variance_epsilon,
            }
            module.forward = partial(torch.nn.functional.rms_norm, **options)


def _padded(size: int) -> int:
    return 1 << (size - 1).bit_length()
