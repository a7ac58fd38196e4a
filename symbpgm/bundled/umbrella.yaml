# The umbrella world of Russell and Norvig, Artificial Intelligence: A Modern Approach.
# Rain (R) is hidden, and each day one sees whether the director brings an umbrella (U).
title: The umbrella world
hmm:
  steps: 5
  hidden: {R: [t, f]}
  observed: {U: [t, f]}
  prior: [0.5, 0.5]
  transition: {t: [0.7, 0.3], f: [0.3, 0.7]}
  emission: {t: [0.9, 0.1], f: [0.2, 0.8]}
words:
  R: [rain, raining, rained, rainy, wet, 下雨, 雨]
  R=f: [dry, sunny, sun, 晴天, 晴]
  U: [umbrella, 带伞, 雨伞, 伞]
