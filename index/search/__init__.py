"""Finding the passage that a query means."""
