"""Rules, steps and the one checker. It imports no kernel, no graph algorithm, no solver and no question."""
