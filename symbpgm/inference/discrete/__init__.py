"""Marginals, posteriors, maxima and messages over discrete variables."""
