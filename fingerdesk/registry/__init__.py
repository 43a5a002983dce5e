"""The encrypted store and its migrations."""
