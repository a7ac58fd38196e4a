"""Probabilities, partition functions, maxima and expectations, with the steps of elimination and of messages."""
