"""Typed readings: each number of a source, with what it is a number of."""
