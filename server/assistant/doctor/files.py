"""What the home holds."""

from __future__ import annotations

import os
import shutil
from contextlib import closing

from truenib.index.store.records import StoreError
from truenib.server.assistant.doctor.diagnosis import Diagnosis, State
from truenib.server.assistant.errors import TruenibError
from truenib.server.assistant.home import Home
from truenib.server.assistant.users import Users

LEAST_ROOM = 100e6  # bytes


def check_home(home: Home) -> Diagnosis:
    folder, token = home.folder, home.folder / "token"
    if not os.access(folder, os.W_OK):
        return Diagnosis("home", State.FAULT, f"{folder} cannot be written to.", "Set TRUENIB_HOME to one that can.")
    if (free := shutil.disk_usage(folder).free) < LEAST_ROOM:
        return Diagnosis("home", State.FAULT, f"{folder} has only {free / 1e6:.0f} MB free.", "Free some space there.")
    if os.name == "posix" and token.exists() and token.stat().st_mode & folder.stat().st_mode & 0o044:
        remedy = "Delete it. The next start makes a new one, with which the clients must pair again."
        return Diagnosis("home", State.FAULT, f"Other users can read {token}.", remedy)
    return Diagnosis("home", State.OK, str(folder))


def check_index(home: Home) -> Diagnosis:
    from truenib.index.store.store import Store

    documents = []
    if home.index.exists():
        try:
            with closing(Store(home.index)) as store:
                store.verify()
                documents = store.documents()
        except StoreError as error:
            return Diagnosis("index", State.FAULT, f"{error.found}.", f"{error.remedy}.")
    if not documents:
        return Diagnosis("index", State.NOTE, "It is empty, so no figure has a source.", "Fill it with `truenib add`.")
    facts = sum(document.facts for document in documents)
    return Diagnosis("index", State.OK, f"Sources: {len(documents):,}. Facts: {facts:,}.")


def check_users(home: Home) -> Diagnosis:
    try:
        users = Users(home).all()
    except (TruenibError, OSError) as error:
        return Diagnosis("users", State.FAULT, str(error), "Restore the file from a backup, or add the users again.")
    if not users:
        return Diagnosis("users", State.FAULT, "Nobody may connect.", "Run `truenib users add NAME --editor`.")
    return Diagnosis("users", State.OK, f"Users: {len(users):,}.")


def check_ocr() -> Diagnosis:
    if program := shutil.which("tesseract"):
        return Diagnosis("OCR", State.OK, program)
    return Diagnosis("OCR", State.NOTE, "Scans and pictures cannot be read.", "Install Tesseract, on the PATH.")
