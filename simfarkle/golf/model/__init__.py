"""The rules compiled: scoring, the table, and one hole."""
