"""Likelihoods, conjugate updates, and estimates that maximize."""
