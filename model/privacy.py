"""Switches off the usage reports of our dependencies. The package calls this before any of them is imported."""

import os
import sys


def silence_telemetry() -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # OpenVINO and NNCF report on import unless the user has opted out. Without this module they use a stub.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
