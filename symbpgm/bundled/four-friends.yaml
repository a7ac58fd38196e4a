# The misconception example of Koller and Friedman, Probabilistic Graphical Models.
# Four students work in pairs around a cycle. State 1 means that a student has the misconception.
title: Four friends and a misconception
variables: [A, B, C, D]
factors:
  phi1(A, B): {"0, 0": 30, "0, 1": 5, "1, 0": 1, "1, 1": 10}
  phi2(B, C): {"0, 0": 100, "0, 1": 1, "1, 0": 1, "1, 1": 100}
  phi3(C, D): {"0, 0": 1, "0, 1": 100, "1, 0": 100, "1, 1": 1}
  phi4(D, A): {"0, 0": 100, "0, 1": 1, "1, 0": 1, "1, 1": 100}
positions: {A: [0, 1], B: [1, 1], C: [1, 0], D: [0, 0]}
words:
  A: [Alice, 爱丽丝]
  B: [Bob, 鲍勃]
  C: [Charles, 查尔斯]
  D: [Debbie, 黛比]
