# Goodfellow, Bengio and Courville, Deep Learning, chapter 16.
# Each runner starts when the one before finishes. Each finishing time takes one of 100 values.
title: The relay race of three runners
variables: {t0: 0..99, t1: 0..99, t2: 0..99}
graph:
  - t0 -> t1 -> t2
positions: {t0: [0, 0], t1: [1, 0], t2: [2, 0]}
words:
  t0: [Alice's time, Alice, 爱丽丝的用时]
  t1: [Bob's time, Bob, 鲍勃的用时]
  t2: [Carol's time, Carol, 卡罗尔的用时]
