"""Other programs at the desk: who may ask, and what they are told. The server only carries it."""
