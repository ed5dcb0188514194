"""From the text before a cursor to the words that are likely to follow."""
