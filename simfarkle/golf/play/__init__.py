"""Holes and matches between policies."""
