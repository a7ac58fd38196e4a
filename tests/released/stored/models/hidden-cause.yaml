# One condition (H), never seen, lies between two risk factors and three symptoms.
title: One latent cause
variables: [R1, R2, H, S1, S2, S3]
latent: [H]
conditionals:
  P(R1=1): 1/2
  P(R2=1): 1/4
  P(H=1 | R1, R2): {"0, 0": 1/10, "0, 1": 1/2, "1, 0": 1/2, "1, 1": 9/10}
  P(S1=1 | H): {0: 1/5, 1: 4/5}
  P(S2=1 | H): {0: 1/4, 1: 3/4}
  P(S3=1 | H): {0: 1/3, 1: 2/3}
