"""Farkle's charts."""
