"""The ways in which other programs count the characters of a text."""

import re
from collections.abc import Iterable, Iterator

import regex

from wsdmeta.example import Span

# Scripts in which a word may end between any two letters. Korean joins its particles to the word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
# Treebanks take the "n't" of "didn't" for a word.
INSIDE_A_WORD = regex.compile(rf"(?V1)(?<={LETTER}\p{{M}}*)(?!n['\u2019]t\b)(?:{LETTER}|\p{{Mn}})")
TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
CRLF = re.compile("\r\n")
TWO_UNITS_OR_CRLF = re.compile(f"{TWO_UNITS.pattern}|{CRLF.pattern}")


def cuts_a_word(text: str, span: Span) -> bool:
    return any(INSIDE_A_WORD.match(text, edge) for edge in span)


def holds_whole_words(text: str, span: Span) -> bool:
    """Whether the span is within the text, and starts and ends where words do."""
    start, end = span
    if not 0 <= start < end <= len(text):
        return False
    return not (text[start].isspace() or text[end - 1].isspace() or cuts_a_word(text, span))


def likeliest(text: str, spans: Iterable[Span]) -> Span:
    """The first of the spans that holds whole words, or else the first."""
    options = list(spans)
    return next((span for span in options if holds_whole_words(text, span)), options[0])


def readings(text: str, span: Span, *, utf16: bool) -> Iterator[Span]:
    """What another program's offsets may be in code points. `utf16` is its likelier way to count.

    A browser and Java count UTF-16 units, of which an emoji has two. Some programs also take a
    Windows line ending for one character.
    """
    start, end = span
    if not utf16:
        yield span
    for counted_otherwise in (TWO_UNITS, None, CRLF, TWO_UNITS_OR_CRLF):
        if counted_otherwise is None:
            yield span
        else:
            yield _position(text, start, counted_otherwise), _position(text, end, counted_otherwise)


def _position(text: str, offset: int, counted_otherwise: re.Pattern[str]) -> int:
    position = offset
    for found in counted_otherwise.finditer(text):
        if found.start() >= position:
            break
        position += 1 if found[0] == "\r\n" else -1
    return position


def in_utf16(text: str, position: int) -> int:
    """An offset in code points, as a browser counts it."""
    return position + len(TWO_UNITS.findall(text, 0, position))
