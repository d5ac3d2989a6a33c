"""One hand, and what a policy sees of it."""
