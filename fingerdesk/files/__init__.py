"""Bytes <-> prints."""
