"""`symbpgm site`: the page with its engine, as files for any static host."""
