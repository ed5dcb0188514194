"""The engine, the GPU and the models. A model is sound if it loads and runs."""

from __future__ import annotations

import importlib
import shutil
import subprocess
from collections.abc import Callable
from contextvars import copy_context
from dataclasses import replace
from importlib.metadata import packages_distributions
from pathlib import Path

from truenib.model import DEFAULT_MODEL
from truenib.model.gpu import has_cuda
from truenib.model.prepared import NotPreparedError, may_prepare, models_folder
from truenib.server.assistant.doctor.diagnosis import Diagnosis, State
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.home import Home
from truenib.server.assistant.models import Models

ROOM_TO_PREPARE = 3e9  # bytes: the default model's download, and its converted copy
PATIENCE_S = 10


def check_engine() -> Diagnosis:
    versions = []
    for library, package in (("openvino", "openvino"), ("faiss", "faiss-cpu")):
        try:
            versions.append(f"{library} {importlib.import_module(library).__version__.partition('-')[0]}")
        except Exception as error:
            remedy = f"Run `pip install --force-reinstall {package}` where truenib is installed."
            return Diagnosis("engine", State.FAULT, f"{library} does not load: {_first_line(error)}", remedy)
    if len(owners := sorted(set(packages_distributions().get("faiss", ())))) > 1:
        remedy = "Uninstall both, then install one of them."
        return Diagnosis("engine", State.FAULT, f"{' and '.join(owners)} overwrite each other's files.", remedy)
    return Diagnosis("engine", State.OK, ", ".join(versions))


def check_gpu() -> Diagnosis:
    if not shutil.which("nvidia-smi"):
        return Diagnosis("GPU", State.OK, "No NVIDIA driver, so the models run on the CPU.")
    try:
        query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
        card = subprocess.check_output(query, text=True, stderr=subprocess.DEVNULL, timeout=PATIENCE_S).split("\n")[0]
    except (OSError, subprocess.SubprocessError):
        remedy = "Run `nvidia-smi` to see why. A driver that was just updated needs a restart."
        return Diagnosis("GPU", State.NOTE, "The NVIDIA driver does not answer, so the models run on the CPU.", remedy)
    if has_cuda():
        return Diagnosis("GPU", State.OK, card)
    remedy = "Install a PyTorch built for the CUDA version that `nvidia-smi` shows, and check CUDA_VISIBLE_DEVICES."
    return Diagnosis("GPU", State.NOTE, f"PyTorch cannot use the {card}, so the models run on the CPU.", remedy)


def check_decoder(name: str) -> Diagnosis:
    def run() -> str:
        import numpy as np

        from truenib.model.decoder.decoder import load_decoder
        from truenib.model.decoder.engine import Cache, sequence_step

        decoder = load_decoder(name, lambda _: None)
        (logits,) = decoder.engine.run([sequence_step(Cache(), [decoder.vocabulary.start_token], 0, [0])])
        if not np.isfinite(logits).all():
            raise ValueError("its output is not a number")
        return f"{name} runs on {decoder.engine.name}."

    return _check_model("model", name, run)


def check_promoted(home: Home) -> Diagnosis:
    try:
        name = Models(home).current()
    except (TruenibError, OSError) as error:
        return Diagnosis("model", State.FAULT, str(error), "Restore the file from a backup, or delete it.")
    diagnosis = check_decoder(name)
    if diagnosis.state is State.FAULT and name != DEFAULT_MODEL:
        return replace(diagnosis, remedy=f"{diagnosis.remedy} Or go back with `truenib models rollback`.")
    return diagnosis


def check_embedder() -> Diagnosis:
    from truenib.model.encoders.embedder import EMBEDDER, StaticEmbedder

    def run() -> str:
        StaticEmbedder(EMBEDDER, lambda _: None).embed(["revenue"])
        return f"{EMBEDDER} runs."

    return _check_model("search model", EMBEDDER, run)


def check_word_encoder() -> Diagnosis:
    from truenib.model.encoders.embedder import EMBEDDER
    from truenib.model.encoders.word_encoder import WordEncoder

    def run() -> str:
        WordEncoder(lambda _: None).encode([("revenue", [(0, 7)], None)])
        return f"{EMBEDDER} runs."

    return _check_model("figure model", EMBEDDER, run)


def check_inference() -> Diagnosis:
    from truenib.server.assistant.inference import NLI_MODEL, infer

    def run() -> str:
        infer("Sales rose.", "Sales fell.")
        return f"{NLI_MODEL} runs."

    return _check_model("checking model", NLI_MODEL, run)


def _check_model(part: str, name: str, run: Callable[[], str]) -> Diagnosis:
    without_preparing = copy_context()
    without_preparing.run(may_prepare.set, False)
    try:
        return Diagnosis(part, State.OK, without_preparing.run(run))
    except NotPreparedError:
        if obstacle := _obstacle_to_preparing(name):
            return Diagnosis(part, State.FAULT, *obstacle)
        return Diagnosis(
            part, State.NOTE, f"{name} is not prepared yet.", "`truenib serve` does that, in a few minutes."
        )
    except Exception as error:  # each library has errors of its own for a damaged file
        remedy = f"Delete {models_folder() / Path(name).name}-*. `truenib serve` then prepares it again."
        return Diagnosis(part, State.FAULT, f"{name} does not run: {_first_line(error)}", remedy)


def _obstacle_to_preparing(name: str) -> tuple[str, str] | None:
    """What is wrong, and the remedy."""
    cache = next(folder for folder in (models_folder(), *models_folder().parents) if folder.exists())
    if (free := shutil.disk_usage(cache).free) < ROOM_TO_PREPARE:
        return f"{cache} has {free / 1e9:.1f} GB free, too little to prepare {name}.", "Free at least 3 GB there."
    if Path(name).is_dir():
        if (Path(name) / "config.json").exists():
            return None
        return f"The folder {name} holds no config.json.", "Name a folder from `truenib train` or `save_pretrained`."

    import huggingface_hub as hub
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError

    try:
        if not isinstance(hub.try_to_load_from_cache(name, "config.json"), str):
            hub.get_hf_file_metadata(hub.hf_hub_url(name, "config.json"), timeout=PATIENCE_S)
    except HFValidationError:
        return f"{name} is neither a folder nor a name on the hub.", "Check --model and TRUENIB_MODEL."
    except HfHubHTTPError:
        return f"The hub does not give {name}.", "Check the name. A gated or private model needs HF_TOKEN."
    except Exception:  # the hub's HTTP client has changed between versions, and its errors with it
        remedy = "Connect to huggingface.co once, or set HF_ENDPOINT to a mirror. HF_HUB_OFFLINE must not be set."
        return f"{name} is not downloaded, and the hub cannot be reached.", remedy
    return None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
