"""Text that is bound for a spreadsheet."""

import re

NEGATIVE_NUMBER = re.compile(r"-\d+\.\d+(e[-+]\d+)?")


def as_text(cell: str) -> str:
    """Keep a spreadsheet from running the cell as a formula."""
    formula = cell.lstrip().startswith(("=", "+", "-", "@")) and not NEGATIVE_NUMBER.fullmatch(cell)
    return f"'{cell}" if formula else cell
