"""Claims that hold a table, some data or a whole model, each with its check."""
