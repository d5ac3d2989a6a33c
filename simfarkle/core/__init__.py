"""What the games share. Private: the public surface is each game's `__all__`."""
