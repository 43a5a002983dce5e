"""Enrolling: the touches as they are taken, the questions that they raise, and saving them."""
