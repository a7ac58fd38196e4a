"""Families and plates: posteriors, predictions and derived estimates."""
