"""Accuracy and speed of any method on a labelled folder."""
