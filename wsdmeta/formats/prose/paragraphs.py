"""Join a document's lines into a paragraph that still knows where each of them was."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import accumulate

from wsdmeta.formats.rows import Row
from wsdmeta.spelling import SOFT_HYPHEN, is_listed, is_one_word

Line = tuple[int, str]
"""A line's number, and its text."""

LONGEST_WORD = 60
# The last of these is how OCR programs and TEI editions write a hyphen at a line's end.
HYPHENS = "-\u2010\u00ac"
HYPHENATED = re.compile(rf"([^\W\d_]+)[{HYPHENS}]$")
LETTERS = re.compile(r"[^\W\d_]+")
CONJUNCTIONS = ("and ", "or ", "to ", "und ", "oder ")


def paragraph(lines: Iterable[Line]) -> Row | None:
    """The lines as one row, with single spaces and whole words. None if they are all blank."""
    numbers = []
    parts: list[str] = []
    for number, line in lines:
        if text := _single_spaced(line):
            if parts:
                parts[-1] = _before(parts[-1], text)
            numbers.append(number)
            parts.append(text)
    if not parts:
        return None
    if len(parts) == 1:  # as most are in some corpora, which are then read much sooner
        text = parts[0].replace(SOFT_HYPHEN, "").rstrip()
        return Row(numbers[0], {"line": numbers[0], "text": text}, line_starts=[(0, numbers[0])])
    parts = [part.replace(SOFT_HYPHEN, "") for part in parts]
    text = "".join(parts).rstrip()
    starts = list(zip(accumulate(map(len, parts), initial=0), numbers, strict=False))
    return Row(numbers[0], {"line": numbers[0], "text": text}, line_starts=starts)


def unescaped(text: str) -> str:
    """The text with characters for its entities. Outside HTML, each has its semicolon."""
    if "&" not in text:
        return text
    import html

    return re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)


def _single_spaced(line: str) -> str:
    text = line.strip()
    if text.isprintable() and "  " not in text:  # no other kind of space is printable
        return text
    return " ".join(text.split()).lstrip(f"{SOFT_HYPHEN} ")


def _before(line: str, following: str) -> str:
    """The line as it stands in running text: with a space after it, or without its hyphen."""
    last = line[-1]
    if last.isascii() and last != "-":
        return f"{line} "
    if last == SOFT_HYPHEN or (_is_wide(last) and _is_wide(following[0])):
        return line
    if last not in HYPHENS or not line[-2:-1].isalnum():
        return f"{line} "
    first = HYPHENATED.search(line[-LONGEST_WORD:])
    second = LETTERS.match(following)
    if not first or not second:
        return line
    if following.startswith(CONJUNCTIONS) and not is_listed(first[1] + second[0]):
        return f"{line} "  # "pre- and post-war"
    return line[:-1] if is_one_word(first[1], second[0]) else f"{line[:-1]}-"


def _is_wide(character: str) -> bool:
    """Whether it is Chinese or Japanese, which have no spaces. Korean has them."""
    if character.isascii() or "\uac00" <= character <= "\ud7a3":
        return False
    return unicodedata.east_asian_width(character) in "WF"


class Draft:
    """A paragraph that a parser of markup gives a piece at a time."""

    def __init__(self) -> None:
        self.characters = 0
        self._lines: list[tuple[int, list[str]]] = []
        self._is_word_ended = False

    def add(self, text: str, line: int) -> None:
        """Add text that starts on this line of the file."""
        self.characters += len(text)
        if self._is_word_ended and self._needs_space_before(text):
            text = f" {text}"
        self._is_word_ended = False
        for index, piece in enumerate(text.split("\n")):
            if index or not self._lines:
                self._lines.append((line + index, []))
            elif line != self._lines[-1][0]:  # the line ended inside a tag, which is no space
                self._continue_on(line, piece)
            self._lines[-1][1].append(piece)

    def end_word(self) -> None:
        """Whatever comes next is another word, though the markup has no space between them."""
        self._is_word_ended = True

    def _needs_space_before(self, text: str) -> bool:
        pieces = self._lines[-1][1] if self._lines else []
        last = pieces[-1][-1:] if pieces else ""
        if not last or not text[:1].isalnum() or _is_wide(last):
            return False
        return last.isalnum() or last in ".,;:!?)]" or unicodedata.category(last)[0] == "M"

    def _continue_on(self, line: int, piece: str) -> None:
        pieces = self._lines[-1][1]
        if pieces and pieces[-1][-1:].strip() and piece[:1].strip():
            pieces.append(SOFT_HYPHEN)
        self._lines.append((line, []))

    def break_line(self, line: int) -> None:
        """Start a new line, as <br> does."""
        self._lines.append((line, []))

    def break_word(self, line: int) -> None:
        """Start a new line in the middle of a word, whether or not a hyphen shows that."""
        while self._lines and not "".join(self._lines[-1][1]).strip():
            self._lines.pop()
        if self._lines:
            pieces = self._lines[-1][1]
            pieces[:] = ["".join(pieces).rstrip().rstrip(HYPHENS), SOFT_HYPHEN]
        self.break_line(line)
        self._is_word_ended = False

    def take(self) -> list[Line]:
        """The lines so far. The draft is then empty again."""
        lines = [(number, "".join(pieces)) for number, pieces in self._lines]
        self._lines = []
        self.characters = 0
        return lines
