"""Count, smooth, normalise: the tables under every model."""
