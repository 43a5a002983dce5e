"""Readers' libraries through ctypes. They run in a helper process, which imports nothing heavy to start quickly."""
