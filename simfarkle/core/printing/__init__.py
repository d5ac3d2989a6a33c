"""One-page cards: a game gives a `Page`, which is laid out by measuring it, and then drawn."""
