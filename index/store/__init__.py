"""The passages in SQLite, which holds the truth, and their vectors in FAISS, which can always be rebuilt."""
