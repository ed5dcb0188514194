"""Reads figures, periods and measures out of prose, for completion, checking and search alike."""
