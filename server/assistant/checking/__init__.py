"""From a draft to its findings, and what the writer has said of them."""

from truenib.server.assistant.checking.checker import Checker, checker_of

__all__ = ["Checker", "checker_of"]
