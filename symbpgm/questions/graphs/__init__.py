"""What a graph says, and the conversions between graphs."""
