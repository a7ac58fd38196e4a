# Pearl's alarm, with the numbers of Russell and Norvig, Artificial Intelligence: A Modern Approach.
# A burglary (B) or an earthquake (E) may set off the alarm (A), and then John (J) and Mary (M) may call.
title: The burglar alarm
variables: {B: [t, f], E: [t, f], A: [t, f], J: [t, f], M: [t, f]}
conditionals:
  P(B): [0.001, 0.999]
  P(E): [0.002, 0.998]
  P(A=t | B, E):
    t, t: 0.95
    t, f: 0.94
    f, t: 0.29
    f, f: 0.001
  P(J=t | A): {t: 0.9, f: 0.05}
  P(M=t | A): {t: 0.7, f: 0.01}
words:
  B: [burglary, burglar, break-in, 入室盗窃, 盗窃, 入室行窃, 被盗, 小偷]
  E: [earthquake, quake, 地震]
  A: [alarm, 警报响, 警报, 报警, 报警器响, 报警器, 响铃]
  A=t: [the alarm rings, a false alarm, 警报响起, 误报]
  A=f: [the alarm is silent, 警报没响, 没响, 未响铃]
  J: [John calls, John, 约翰打电话, 约翰]
  M: [Mary calls, Mary, 玛丽打电话, 玛丽]
