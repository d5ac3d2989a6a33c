"""Best play, for points or for the points needed."""
