"""The rules compiled: dice, scoring and scorecards."""
