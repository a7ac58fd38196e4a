title: Tracking a cart by its position
# The state is (position, velocity), and only the position is measured.
kalman:
  prior: [[0, 1], [[2, 0], [0, 1]]]
  transition: [[[1, 1], [0, 1]], [[1, 0], [0, 1]]]
  emission: [[[1, 0]], [[4]]]
