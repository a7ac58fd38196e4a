# The numbers are those of Russell and Norvig, Artificial Intelligence: A Modern Approach.
# Clouds (C) make the sprinkler (S) less likely and rain (R) more so. Either wets the grass (W).
title: The sprinkler and the wet grass
variables: {C: [t, f], S: [t, f], R: [t, f], W: [t, f]}
conditionals:
  P(C): [0.5, 0.5]
  P(S | C):
    t: [0.1, 0.9]
    f: [0.5, 0.5]
  P(R | C):
    t: [0.8, 0.2]
    f: [0.2, 0.8]
  P(W | S, R):
    t, t: [0.99, 0.01]
    t, f: [0.9, 0.1]
    f, t: [0.9, 0.1]
    f, f: [0, 1]
