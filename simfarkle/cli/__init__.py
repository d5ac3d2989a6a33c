"""The command line, which parses, calls a verb and prints."""
