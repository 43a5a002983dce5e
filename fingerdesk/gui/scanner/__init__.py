"""The left side of the window: the reader, and the last print."""
