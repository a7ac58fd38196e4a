"""Jointly Gaussian variables, and the Kalman filter."""
