"""Backing up, by hand and each day, and restoring."""
