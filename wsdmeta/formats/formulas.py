"""Keep a spreadsheet that opens a CSV from running a user's text."""

import re

# What a spreadsheet takes for the start of a formula. A signed number is none.
FORMULA = re.compile(r"[\t\r]|\s*[=+\-@](?![\d.]*$)")


def as_text(value: object) -> object:
    """The value, with an apostrophe before it if a spreadsheet would run it."""
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def without_guard(cell: str) -> str:
    """The text that `as_text` was given."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell
