# The numbers are those of Koller and Friedman, Probabilistic Graphical Models.
# The difficulty of a course (D) and intelligence (I) decide the grade (G), on which the letter (L) rests.
# Intelligence also shows in the SAT score (S).
title: The student and the letter of recommendation
variables:
  D: [easy, hard]
  I: [low, high]
  G: [A, B, C]
  S: [low, high]
  L: [weak, strong]
conditionals:
  P(D): [0.6, 0.4]
  P(I): [0.7, 0.3]
  P(G | I, D):
    low, easy: [0.3, 0.4, 0.3]
    low, hard: [0.05, 0.25, 0.7]
    high, easy: [0.9, 0.08, 0.02]
    high, hard: [0.5, 0.3, 0.2]
  P(S=high | I): {low: 0.05, high: 0.8}
  P(L=strong | G): {A: 0.9, B: 0.6, C: 0.01}
