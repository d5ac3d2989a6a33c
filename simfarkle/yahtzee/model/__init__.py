"""The rules compiled: dice, scoring, scorecards, and the record of a game."""
