"""Formulas over probabilities: their values, the proof or refutation of an identity, and the roots of an equation."""
