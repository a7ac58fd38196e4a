"""Formulas over probabilities, moments and entropies, equations to solve, and claims to prove."""
