"""Causal language models behind one small interface, on the CPU or a GPU."""
