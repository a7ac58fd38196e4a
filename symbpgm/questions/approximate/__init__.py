"""Questions whose answers are estimates."""
