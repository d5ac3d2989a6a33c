"""Loading, naming, questioning and seating policies."""
