"""The card to print."""
