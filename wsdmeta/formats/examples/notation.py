"""How an example is written: `label: text`, with its target in [brackets]."""

import re
from dataclasses import dataclass

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Span

COMMENT = "#"
SEPARATORS = (": ", ":\t", ":")
SENSE_FORM = 'Write the sense, a colon and an example: "river: Reeds lined both [banks]."'
DEFINITION_FORM = 'Write the sense, a colon and what it means: "river: the land beside a stream".'
LABEL_FORM = 'Write the label, a colon and a text: "praise: A fine book."'
# Its group is the target, without any space that the brackets hold around it.
MARK = re.compile(r"\[\s*([^\[\]\s](?:[^\[\]]{0,300}[^\[\]\s])?)\s*\]")
# Before a bracket, each backslash that is text is written twice.
BRACKET = re.compile(r"(?<!\\)(\\*+)([\[\]])")
LAST_BACKSLASHES = re.compile(r"(?<!\\)\\++\Z")


@dataclass(frozen=True)
class LabelledLine:
    label: str
    text: str


def holds_example(line: str) -> bool:
    """Whether a line of a file is neither blank nor a comment."""
    content = line.strip()
    return bool(content) and not content.startswith(COMMENT)


def parse_sense_line(line: str, place: str = "") -> LabelledLine:
    """Parse `sense: example`.

    A colon with a space after it is preferred to a bare one, so that `bank%1:17:01::` can be a
    sense. A colon that comes after the [target] is part of the example.
    """
    before_target = line.rpartition("[")[0] if "[" in line else line
    separator = next((s for s in SEPARATORS if s in before_target), None)
    parsed = _split(line, separator)
    if not parsed.label:
        raise WsdmetaError(f"{quoted(line)} has no sense.", SENSE_FORM, place)
    if not parsed.text:
        raise WsdmetaError(f"{quoted(line)} has no example.", SENSE_FORM, place)
    return parsed


def parse_definition_line(line: str, place: str) -> LabelledLine:
    """Parse `sense: what it means`."""
    parsed = _split(line, next((s for s in SEPARATORS if s in line), None))
    if not parsed.label or not parsed.text:
        lacking = "definition" if parsed.label else "sense"
        raise WsdmetaError(f"{quoted(line)} has no {lacking}.", DEFINITION_FORM, place)
    return parsed


def parse_label_line(line: str) -> LabelledLine:
    """Parse `label: text` for a classifier. The label ends at the first colon."""
    parsed = _split(line, ":")
    if not parsed.label or not parsed.text:
        raise WsdmetaError(f"{quoted(line)} is not a labelled text.", LABEL_FORM)
    return parsed


def _split(line: str, separator: str | None) -> LabelledLine:
    if separator is None or separator not in line:
        return LabelledLine("", line.strip())
    label, _, text = line.partition(separator)
    return LabelledLine(label.strip(), text.strip())


def sense_line(sense: str, example: str) -> str:
    """The line that `parse_sense_line` reads back as this sense and example."""
    if any(part in sense for part in (": ", "\n", "\r")) or sense.startswith(COMMENT):
        cause = f"{quoted(sense)} cannot name a sense in a text file."
        raise WsdmetaError(cause, 'Leave out ": " and line breaks, and do not start with "#".')
    return f"{sense}: {' '.join(example.split())}"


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
