"""Writes a copy of a file with its proven fixes made. This uses the disk: never pass it a path from a client."""

from truenib.server.assistant.checking.fixing.fix import FixedCopy, fix_file

__all__ = ["FixedCopy", "fix_file"]
