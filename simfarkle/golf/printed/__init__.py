"""The printed card, and the policy that plays it."""
