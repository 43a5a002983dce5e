"""A backup is a registry in one SQLite file, with an encrypted digest of all its rows."""
