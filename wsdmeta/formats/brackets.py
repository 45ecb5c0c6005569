r"""The [brackets] that mark an example's target. A bracket that is text is written \[ or \]."""

import re
from dataclasses import dataclass

from wsdmeta.example import Span

# Its group is the target, without any space that the brackets hold around it.
MARK = re.compile(r"\[\s*([^\[\]\s](?:[^\[\]]{0,300}[^\[\]\s])?)\s*\]")
# Before a bracket, each backslash that is text is written twice.
BRACKET = re.compile(r"(?<!\\)(\\*+)([\[\]])")
LAST_BACKSLASHES = re.compile(r"(?<!\\)\\++\Z")


@dataclass(frozen=True, slots=True)
class Bracketed:
    """A pair of brackets, by their places in the text, and the `form` between them."""

    opening: int
    closing: int
    span: Span
    form: str


def with_brackets(left: str, target: str, right: str) -> str:
    """The text with its target marked, and with nothing else that could be taken for a mark."""
    return f"{_before_a_bracket(left)}[{_before_a_bracket(target)}]{_escaped(right)}"


def _escaped(text: str) -> str:
    return BRACKET.sub(r"\1\1\\\2", text)


def _before_a_bracket(text: str) -> str:
    return LAST_BACKSLASHES.sub(r"\g<0>\g<0>", _escaped(text))


def find_brackets(written: str) -> tuple[str, list[Bracketed]]:
    """The text without its escapes, and the pairs of brackets in it that may be marks."""
    text = BRACKET.sub(lambda x: _halved(x[1]) + x[2], written)
    masked = BRACKET.sub(lambda x: _halved(x[1]) + ("_" if len(x[1]) % 2 else x[2]), written)
    pairs = [
        Bracketed(mark.start(), mark.end() - 1, mark.span(1), text[slice(*mark.span(1))])
        for mark in MARK.finditer(masked)
    ]
    return text, pairs


def _halved(backslashes: str) -> str:
    return backslashes[: len(backslashes) // 2]


def without_brackets(text: str, marks: list[Bracketed]) -> tuple[str, list[Span]]:
    """The text without these pairs, and where what each of them held is in it."""
    parts = []
    spans = []
    position = 0
    for number, mark in enumerate(marks):
        parts += [text[position : mark.opening], text[mark.opening + 1 : mark.closing]]
        removed = 2 * number + 1
        spans.append((mark.span[0] - removed, mark.span[1] - removed))
        position = mark.closing + 1
    return "".join(parts) + text[position:], spans
