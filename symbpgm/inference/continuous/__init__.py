"""Integrals, and marginals that mix them with sums."""
