"""Iterations whose results are estimates."""
