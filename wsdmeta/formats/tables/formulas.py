"""Keep a spreadsheet that opens a CSV from running a user's text."""

import re

# What a spreadsheet takes for the start of a formula. A signed number is none.
FORMULA = r"(?:[\t\r]|\s*[=+\-@](?!(?:[\d.]+[eE][+-]?\d+|[\d.]*)$))"
# Text that only looks guarded gets a guard too, so that taking one off always gives it back.
NEEDS_GUARD = re.compile(f"'*{FORMULA}")


def as_text(value: object) -> object:
    """The value, with an apostrophe before it if a spreadsheet would run it."""
    return f"'{value}" if isinstance(value, str) and NEEDS_GUARD.match(value) else value


def has_guard(cell: str) -> bool:
    return cell.startswith("'") and bool(NEEDS_GUARD.match(cell))


def without_guard(cell: str) -> str:
    """The text that `as_text` was given."""
    return cell[1:] if has_guard(cell) else cell
