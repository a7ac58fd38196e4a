"""Fitting tables and graphs to data, and latent variables."""
