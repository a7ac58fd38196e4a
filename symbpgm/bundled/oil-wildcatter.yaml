# Raiffa's problem, with his numbers in thousands of dollars: pay for a seismic test or not, and then drill or not.
title: The oil wildcatter
variables:
  Oil: [dry, wet, soaking]
  Result: [closed, open, diffuse, none]
conditionals:
  P(Oil): [0.5, 0.3, 0.2]
  P(Result | Test, Oil):
    yes, dry: [0.1, 0.3, 0.6, 0]
    yes, wet: [0.3, 0.4, 0.3, 0]
    yes, soaking: [0.5, 0.4, 0.1, 0]
    no, dry: [0, 0, 0, 1]
    no, wet: [0, 0, 0, 1]
    no, soaking: [0, 0, 0, 1]
decisions:
  Test: [yes, no]
  Drill(Result): [yes, no]
utilities:
  Fee(Test): [-10, 0]
  Profit(Drill, Oil):
    yes, dry: -70
    yes, wet: 50
    yes, soaking: 200
    no, dry: 0
    no, wet: 0
    no, soaking: 0
words:
  Oil=dry: [a dry hole, 干井, 无油]
  Oil=wet: [有油]
  Oil=soaking: [富油]
  Result: [the test's result, 测试结果]
  Test: [the seismic test, testing, 地震测试, 测试, 勘探]
  Drill: [drilling, 钻井, 钻探, 钻]
  Drill=no: [walk away, 放弃]
