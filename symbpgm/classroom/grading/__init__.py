"""Points, feedback, the review and the report."""
