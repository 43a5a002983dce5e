"""Identifying and verifying, with the default matcher."""
