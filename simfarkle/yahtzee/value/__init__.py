"""Best play: for points, for the points needed, or to beat rivals."""
