"""A one-page card, laid out by measuring its text."""
