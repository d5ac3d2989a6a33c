"""The page that keeps a game at the table: its data, its scripts, and the files around it."""
