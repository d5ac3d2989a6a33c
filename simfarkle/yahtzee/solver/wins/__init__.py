"""The chance of beating rivals: exactly for two near the end, and otherwise by an estimate."""
