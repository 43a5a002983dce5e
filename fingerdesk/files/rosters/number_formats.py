"""A spreadsheet's values as it shows them. A format such as 00000 or "S"000-00 gives an ID what its number lacks."""

import re
from datetime import date, time, timedelta

ALTERED = "\0"  # begins a cell that the spreadsheet holds as a date or an error
UNSAVED = "\1"  # a formula whose value the file lacks
LONGEST_NUMBER = 10**15  # Excel drops the digits beyond

TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|.', re.IGNORECASE | re.DOTALL)
CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d*)?)\]")
PLACES = "0", "#", "?"


def shown(value: object, number_format: str = "General") -> str:
    if value is None:
        return ""
    if isinstance(value, date | time | timedelta):
        return f"{ALTERED}{value}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if not abs(value) < LONGEST_NUMBER:
        return f"{value:.5E}"
    return _through_format(int(value), number_format) if value == int(value) and value >= 0 else f"{value:.15g}"


def _through_format(number: int, number_format: str) -> str:
    """Decimals, thousands and percentages are left out: they are a column's style, and no part of an ID."""
    tokens = _section(number, number_format)
    if {"%", "E", "e"} & set(tokens):
        return str(number)
    if "." in tokens and tokens.count(".") == 1:
        tokens = tokens[: tokens.index(".")]
    places = [place for place, token in enumerate(tokens) if token in PLACES or token.lower() in ("general", "@")]
    if not places:
        return str(number)
    digits, pieces = str(number), [_literal(token) for token in tokens]
    for place in reversed(places):
        kept = 0 if place == places[0] else -1  # the first place takes all the digits that are left
        digits, pieces[place] = digits[:kept], digits[kept:] or "0" * (tokens[place] == "0")
    return "".join(pieces).strip()


def _section(number: int, number_format: str) -> list[str]:
    """The first whose condition, if it has one, the number meets."""
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    for tokens in sections:
        if not (condition := next(filter(None, map(CONDITION.fullmatch, tokens)), None)):
            return tokens
        bound = float(condition[2])
        if ("<" if number < bound else ">" if number > bound else "=") in condition[1]:
            return tokens
    return []


def _literal(token: str) -> str:
    if symbol := re.fullmatch(r"\[\$([^-\]]*).*\]", token):  # [$-409] is only a locale
        return symbol[1]
    if token[0] in "[_*,":  # a colour, a condition, padding or thousands
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')
