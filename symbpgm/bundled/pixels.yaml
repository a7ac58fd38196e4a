# A prior on black (1) and white (0) images of 3 by 3 pixels. Neighbours that agree weigh twice as much.
title: A smooth binary image
variables: [x11, x12, x13, x21, x22, x23, x31, x32, x33]
factors:
  phi(x11, x12): 2 - (x11 - x12)^2
  phi(x11, x21): 2 - (x11 - x21)^2
  phi(x12, x13): 2 - (x12 - x13)^2
  phi(x12, x22): 2 - (x12 - x22)^2
  phi(x13, x23): 2 - (x13 - x23)^2
  phi(x21, x22): 2 - (x21 - x22)^2
  phi(x21, x31): 2 - (x21 - x31)^2
  phi(x22, x23): 2 - (x22 - x23)^2
  phi(x22, x32): 2 - (x22 - x32)^2
  phi(x23, x33): 2 - (x23 - x33)^2
  phi(x31, x32): 2 - (x31 - x32)^2
  phi(x32, x33): 2 - (x32 - x33)^2
words:
  x=1: [black, 黑]
  x=0: [white, 白]
positions:
  x11: [1, 3]
  x12: [2, 3]
  x13: [3, 3]
  x21: [1, 2]
  x22: [2, 2]
  x23: [3, 2]
  x31: [1, 1]
  x32: [2, 1]
  x33: [3, 1]
