"""Everybody's chance of winning, by each method, and turns solved against it."""
