"""The `games` verb of every game: a row for each game of a tournament."""
