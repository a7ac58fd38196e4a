"""Questions whose sums become integrals."""
