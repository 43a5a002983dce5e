"""Keeping records: editing, joining, undoing and destroying."""
