"""Importing, exporting and merging."""
