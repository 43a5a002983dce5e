"""Other programs: switching the server on, their tokens, and their requests for a finger."""
