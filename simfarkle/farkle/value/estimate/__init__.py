"""Any table, by a small model fitted to its own play."""
