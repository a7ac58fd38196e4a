# A disease (D) of prevalence p, and a test (T) of sensitivity s and specificity c.
title: A diagnostic test, in symbols
variables: {D: [yes, no], T: [pos, neg]}
parameters: {p: probability, s: probability, c: probability}
conditionals:
  P(D): [p, 1 - p]
  P(T | D):
    yes: [s, 1 - s]
    no: [1 - c, c]
words:
  D: [disease, sick, ill, diseased, 患病, 有病, 疾病]
  D=no: [healthy, 健康]
  T: [test, 检测]
  T=pos: [a positive test, positive, 阳性]
  T=neg: [a negative test, negative, 阴性]
