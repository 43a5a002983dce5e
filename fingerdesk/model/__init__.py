"""Prints, people, verdicts, the errors and the rules that a record obeys. No I/O."""
