"""Preparing a model once, with a recipe that stands in for a conversion."""

import pytest

from truenib.model.prepared import ModelError, prepared

RECIPE = """
import os, pathlib, sys
from truenib.model.prepared import announce
name, folder = sys.argv[1], pathlib.Path(sys.argv[2])
(folder / f"weights-{os.getpid()}").touch()
announce("half way")
if os.environ.get("INTERRUPT"):
    os.kill(os.getpid(), 9)
if name == "missing":
    raise OSError("missing is not a model")
"""


@pytest.fixture(autouse=True)
def _recipe(tmp_path, monkeypatch):
    (tmp_path / "recipe.py").write_text(RECIPE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr("truenib.model.prepared.user_cache_path", lambda *_, **__: tmp_path / "cache")


def test_an_interrupted_conversion_is_finished_by_the_next_start_and_never_repeated(monkeypatch):
    monkeypatch.setenv("INTERRUPT", "1")
    with pytest.raises(ModelError, match="stopped unexpectedly"):
        prepared("some/model", "recipe", 1, print)
    monkeypatch.delenv("INTERRUPT")
    progress = []
    folder = prepared("some/model", "recipe", 1, progress.append)
    assert progress[-1] == "half way"
    assert len(list(folder.iterdir())) == 1
    monkeypatch.setenv("INTERRUPT", "1")
    assert prepared("some/model", "recipe", 1, pytest.fail) == folder


def test_a_failure_names_the_model_and_the_cause():
    with pytest.raises(ModelError, match="the model missing: missing is not a model"):
        prepared("missing", "recipe", 1, print)


def test_a_folder_is_prepared_again_when_its_files_change(tmp_path):
    (model := tmp_path / "model").mkdir()
    first = prepared(str(model), "recipe", 1, print)
    (model / "weights").touch()
    assert prepared(str(model), "recipe", 1, print) != first
