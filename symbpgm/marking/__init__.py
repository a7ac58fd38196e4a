"""The verdict on one answer."""
