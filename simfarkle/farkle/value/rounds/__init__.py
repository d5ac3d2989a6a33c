"""Two perfect players in a game of so many rounds, exactly."""
