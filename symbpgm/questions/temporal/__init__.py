"""Hidden Markov models, with the steps of their recursions."""
