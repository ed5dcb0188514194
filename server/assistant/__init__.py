"""The features, as plain Python. Positions are string offsets."""
