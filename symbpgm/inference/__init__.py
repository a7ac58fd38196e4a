"""The algorithms of exact and approximate inference, by topic."""
