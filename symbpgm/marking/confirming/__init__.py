"""Confirming what is said in words beside a right answer. What cannot be confirmed goes to a person."""
