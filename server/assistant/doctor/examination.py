"""Every check, for the server that given options would start."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from truenib.server.assistant.doctor import files, models, network
from truenib.server.assistant.doctor.diagnosis import Diagnosis, State
from truenib.server.assistant.home import Home


def examine(
    home: Home, model: str | None, host: str, port: int, certificate: Path | None, key: Path | None, team: bool
) -> Iterator[Diagnosis]:
    yield files.check_home(home)
    yield files.check_index(home)
    yield files.check_ocr()
    if team:
        yield files.check_users(home)
    yield network.check_port(host, port, tls=certificate is not None)
    if certificate:
        yield network.check_certificate(certificate, key, "Get a new certificate and key, and restart the server.")
    elif not team and (for_word := home.word / "certificate.pem").exists():
        renewal = f"Delete {for_word}, run `truenib word`, and follow its steps."
        yield network.check_port(host, port + 1, tls=True)
        yield network.check_certificate(for_word, home.word / "key.pem", renewal)
    yield models.check_gpu()
    yield (engine := models.check_engine())
    if engine.state is State.OK:  # or every model would be blamed for it
        yield models.check_decoder(model) if model else models.check_promoted(home)
        yield models.check_embedder()
        yield models.check_word_encoder()
        yield models.check_inference()
