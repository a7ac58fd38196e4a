"""Judging the argument for a yes or a no."""
