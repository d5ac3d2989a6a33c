"""The command line: one thin module a game, which parses, calls and prints."""
