"""What a policy sees, the built-in ones, and their tables."""
