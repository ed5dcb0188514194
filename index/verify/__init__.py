"""Finds what the sources say about the figures and claims of a draft."""
