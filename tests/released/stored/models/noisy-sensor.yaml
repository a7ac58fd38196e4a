# A position x is measured as y, by a sensor (S) that is sometimes faulty.
title: A linear-Gaussian sensor that may be faulty
variables: {S: [sound, faulty], x: real, y: real}
conditionals:
  P(S): [9/10, 1/10]
  P(x): normal(0, 1)
  P(y | S, x):
    sound: normal(x, 1)
    faulty: normal(x, 8)
