"""Questions about a decision network."""
