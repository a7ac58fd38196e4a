"""Expected utilities, best policies and the value of information."""
