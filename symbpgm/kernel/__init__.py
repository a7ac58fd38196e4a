"""A plan is made from scopes and sizes alone, and one executor runs it on integer tables."""
