# Four spins on a square. Neighbours that agree lower the energy by J.
title: An Ising model
variables: {s1: [-1, 1], s2: [-1, 1], s3: [-1, 1], s4: [-1, 1]}
parameters: {J: real}
energy:
  E1(s1, s2): -J*s1*s2
  E2(s2, s3): -J*s2*s3
  E3(s3, s4): -J*s3*s4
  E4(s4, s1): -J*s4*s1
words:
  s=1: [spin up, 自旋向上]
  s=-1: [spin down, 自旋向下]
positions: {s1: [0, 1], s2: [1, 1], s3: [1, 0], s4: [0, 0]}
