"""Errors, limits, progress and wording, which every other package uses."""
