"""From a student's lines of work to formulas."""
