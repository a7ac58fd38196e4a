# The graph of the energy-based example in chapter 16 of Goodfellow, Bengio and Courville, Deep Learning.
# The book gives no numbers. Here each expert rewards or penalizes two units for being on together.
title: A product of experts on six variables
variables: [a, b, c, d, e, f]
parameters: {w: real}
energy:
  E_ab(a, b): -w*a*b
  E_bc(b, c): b*c
  E_ad(a, d): -a*d
  E_be(b, e): -w*b*e
  E_ef(e, f): e*f
positions: {a: [0, 1], b: [1, 1], c: [2, 1], d: [0, 0], e: [1, 0], f: [2, 0]}
