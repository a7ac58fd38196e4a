"""Energy-based models and Boltzmann machines."""
