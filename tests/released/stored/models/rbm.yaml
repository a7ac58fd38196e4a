# `table` fills in the symbols W11 to W32, b1 to b3, c1 and c2. Numbers go in lists, as in weights: [[1, -2], [0, 1], [2, 2]].
title: A restricted Boltzmann machine, in symbols
rbm:
  visible: 3
  hidden: 2
  weights: table
  visible_bias: table
  hidden_bias: table
