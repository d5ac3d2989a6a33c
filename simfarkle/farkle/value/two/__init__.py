"""Two perfect players, exactly."""
