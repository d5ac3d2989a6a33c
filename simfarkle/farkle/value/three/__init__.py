"""Three players, exactly."""
