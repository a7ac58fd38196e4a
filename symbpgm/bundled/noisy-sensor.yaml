# A position x is measured as y, by a sensor (S) that is sometimes faulty.
title: A linear-Gaussian sensor that may be faulty
variables: {S: [sound, faulty], x: real, y: real}
conditionals:
  P(S): [9/10, 1/10]
  P(x): normal(0, 1)
  P(y | S, x):
    sound: normal(x, 1)
    faulty: normal(x, 8)
words:
  S: [the sensor's condition, 传感器状态]
  S=sound: [a sound sensor, working, 正常]
  S=faulty: [a faulty sensor, broken, 故障, 传感器坏了]
  x: [the true quantity, 真实值]
  y: [the sensor's reading, 传感器读数]
