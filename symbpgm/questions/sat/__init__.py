"""Boolean formulas, and why inference is hard."""
