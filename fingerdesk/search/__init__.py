"""The people and the galleries in memory, kept in step with the registry."""
