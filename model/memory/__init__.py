"""What the writer has written before, as phrases to look up."""
