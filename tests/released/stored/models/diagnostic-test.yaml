# A disease (D) of prevalence p, and a test (T) of sensitivity s and specificity c.
title: A diagnostic test, in symbols
variables: {D: [yes, no], T: [pos, neg]}
parameters: {p: probability, s: probability, c: probability}
conditionals:
  P(D): [p, 1 - p]
  P(T | D):
    yes: [s, 1 - s]
    no: [1 - c, c]
