"""Accounting for what stands beside a right answer in figures, and that no equation has checked."""
