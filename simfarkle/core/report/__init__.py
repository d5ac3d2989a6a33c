"""From tallies and values to tables, words, charts and pages."""
