"""Reading what a class has handed in."""
