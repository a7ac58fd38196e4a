"""What is handed out, with its key, and the record of it."""
