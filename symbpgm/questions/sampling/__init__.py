"""Sampling by hand, and the Gibbs chain."""
