"""Searching for a policy, and sweeping a number through its values."""
