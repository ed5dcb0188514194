"""The entry point of the `truenib` command."""

from __future__ import annotations

import os
import sys
import traceback

import typer

from truenib.model.prepared import ModelError
from truenib.server.assistant.errors import TruenibError
from truenib.server.cli import (
    check,
    corpus,
    doctor,
    draft,
    evaluate,
    google_docs,
    learn,
    models,
    retrain,
    search,
    serve,
    sources,
    train,
    users,
    word,
    words,
)

COULD_NOT_RUN = 2

# Tracebacks with local values would print the user's text.
app = typer.Typer(
    help="A writing assistant that saves keystrokes, never makes up a figure, and keeps your text on your machine.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    serve.serve,
    sources.add,
    search.search,
    check.check,
    draft.draft,
    draft.rewrite,
    words.words,
    sources.sources,
    sources.remove,
    sources.refresh,
    learn.learn,
    learn.forget,
    serve.token,
    word.word,
    google_docs.docs,
    doctor.doctor,
    corpus.corpus,
    train.train,
    retrain.retrain,
    sources.publish,
):
    app.command()(command)
app.command("next")(words.next_words)
app.command("eval")(evaluate.evaluate)
app.add_typer(models.app, name="models")
app.add_typer(users.app, name="users")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's threads would spin beside the models'
    try:
        app()
    except (TruenibError, ModelError, OSError) as error:
        typer.echo(f"truenib: {error}", err=True)
        sys.exit(COULD_NOT_RUN)
    except Exception:
        traceback.print_exc()
        sys.exit(COULD_NOT_RUN)  # Python's own 1 would mean that a figure is contradicted
