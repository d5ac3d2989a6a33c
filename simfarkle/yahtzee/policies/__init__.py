"""What a policy sees, the built-in ones, and the players that carry them out."""
