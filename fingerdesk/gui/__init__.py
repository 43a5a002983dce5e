"""The window. It shows and asks, and decides nothing."""
