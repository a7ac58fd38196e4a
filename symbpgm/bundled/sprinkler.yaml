# The numbers are those of Russell and Norvig, Artificial Intelligence: A Modern Approach.
# Clouds (C) make the sprinkler (S) less likely and rain (R) more so. Either wets the grass (W).
title: The sprinkler and the wet grass
variables: {C: [t, f], S: [t, f], R: [t, f], W: [t, f]}
conditionals:
  P(C): [0.5, 0.5]
  P(S | C):
    t: [0.1, 0.9]
    f: [0.5, 0.5]
  P(R | C):
    t: [0.8, 0.2]
    f: [0.2, 0.8]
  P(W | S, R):
    t, t: [0.99, 0.01]
    t, f: [0.9, 0.1]
    f, t: [0.9, 0.1]
    f, f: [0, 1]
words:
  C: [cloudy, cloud, overcast, 多云, 阴天]
  C=f: [a clear sky, clear, sunny, 晴天, 晴]
  S: [sprinkler, 洒水器, 洒水, 喷水器]
  S=t: [the sprinkler is on, sprinkler on, sprinkler was on, 洒水器开]
  S=f: [the sprinkler is off, sprinkler off, sprinkler was off, 洒水器关]
  R: [rain, raining, rained, rainy, 下雨, 下过雨, 雨]
  W: [wet grass, wet, WetGrass, grass, lawn, 草地湿, 草湿, 湿, 草地, 草]
  W=f: [dry grass, dry, 草地干, 草干, 干]
