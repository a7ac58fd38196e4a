title: A coin of unknown bias
plates: {i: n}
variables: {theta: "interval(0, 1)", x_i: [0, 1]}
parameters: {a: positive, b: positive}
conditionals:
  P(theta): beta(a, b)
  P(x_i | theta): bernoulli(theta)
