"""From tallies and values to tables, words and charts."""
