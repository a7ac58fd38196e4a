"""Drawing a variant of a problem for each student."""
