"""Running simulations anywhere, and keeping what has been solved."""
