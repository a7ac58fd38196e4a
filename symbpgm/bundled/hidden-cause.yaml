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
words:
  R1: [the first risk factor, 第一个风险因素]
  R2: [the second risk factor, 第二个风险因素]
  H: [the hidden cause, the cause, 隐藏原因]
  S1: [the first symptom, 第一个症状]
  S2: [the second symptom, 第二个症状]
  S3: [the third symptom, 第三个症状]
