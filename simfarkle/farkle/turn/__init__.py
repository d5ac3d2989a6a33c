"""One turn: solved backwards, followed forwards, and simulated."""
