"""Rules as checked data, from presets and files."""
