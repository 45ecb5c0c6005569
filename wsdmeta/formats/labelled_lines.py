"""Lines of `label: text`, as text files and the command line give examples."""

from dataclasses import dataclass

from wsdmeta.errors import WsdmetaError, quoted

COMMENT = "#"
SENSE_FORM = 'Write the sense, a colon and an example: "river: Reeds lined both [banks]."'
LABEL_FORM = 'Write the label, a colon and a text: "praise: A fine book."'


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
    separator = next((s for s in (": ", ":\t", ":") if s in before_target), None)
    parsed = _split(line, separator)
    if not parsed.label:
        raise WsdmetaError(f"{quoted(line)} has no sense.", SENSE_FORM, place)
    if not parsed.text:
        raise WsdmetaError(f"{quoted(line)} has no example.", SENSE_FORM, place)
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
