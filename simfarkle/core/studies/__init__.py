"""The `sweep` verb of every game: what a rule, or the size of the table, does to the game."""
