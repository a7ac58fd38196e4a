"""Gaussians with exact vectors and matrices: conditioning, and the Kalman filter."""
