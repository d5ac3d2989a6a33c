"""Two players, exactly: perfect play, and any two policies' chances."""
