"""Users' tables of texts, text pairs or entity mentions, with or without labels."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from wsdmeta.datasets.tasks import Task
from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted
from wsdmeta.example import Example
from wsdmeta.formats.reading import Corpus, Reading
from wsdmeta.formats.rows import Row, find_field

PAIRS = (
    *(("text", second) for second in ("second_text", "text2", "text_pair", "mention", "entity")),
    *((f"{name}1", f"{name}2") for name in ("text", "sentence", "question")),
    ("text_a", "text_b"),
    ("premise", "hypothesis"),
    ("question", "sentence"),
    ("question", "answer"),
    ("#1 String", "#2 String"),
)
FIRSTS = tuple(dict.fromkeys(first for first, _ in PAIRS))
LABELS = ("label", "gold_label", "class", "category", "is_duplicate", "sense", "quality")


@dataclass(frozen=True)
class Columns:
    """The fields that the user named. Those left out are recognised by their names."""

    text: str | None = None
    second: str | None = None
    label: str | None = None

    def reading(self, encoding: str | None, kind: str | None = None) -> Reading:
        return Reading(
            encoding, self.text, kind, headings=() if self.text else FIRSTS, replacing=False
        )

    def example(self, row: Row) -> Example:
        """Without its label."""
        first, second = self._names(row)
        if (text := row.text(first)) is None:
            remedy = "Add it, or name the field of texts with --text-column."
            raise WsdmetaError(f"this row has no {quoted(first)}.", remedy)
        other = row.name(second) if second else None
        if self.second and other is None and not find_field(row.fields, self.second):
            raise WsdmetaError(f"this row has no {quoted(self.second)}.", "Check --second-column.")
        return Example(text, second_text=other)

    def _names(self, row: Row) -> tuple[str, str | None]:
        firsts = [name for name in FIRSTS if find_field(row.fields, name)]
        pairs = (pair for pair in PAIRS if pair[0] in firsts and find_field(row.fields, pair[1]))
        if self.text:
            pairs = (pair for pair in pairs if find_field([self.text], pair[0]))
        first, second = next(pairs, (next(iter(firsts), "text"), None))
        return self.text or first, self.second or second


def mention_of(row: Row, example: Example) -> Example:
    """A row's `start` and `end` make what lies between them its second text."""
    span = row.span(example.text)
    return replace(example, second_text=example.text[slice(*span)]) if span else example


def read_labelled(path: str, columns: Columns, encoding: str | None = None) -> list[Example]:
    """Either all have a second text, or none has."""
    found = list(_labelled_rows(path, columns, encoding))
    if not found:
        remedy = "Give each row a `label`, or name the field of labels with --label-column."
        raise WsdmetaError("this file has no labelled texts.", remedy, path)
    examples = [example for _, example in found]
    with suppress(WsdmetaError):  # `start` and `end` may be anything: a subtitle's times, say
        if not any(example.second_text for example in examples):
            examples = [mention_of(row, example) for row, example in found]
    _require_alike([row for row, _ in found], examples)
    return examples


def read_task(path: str) -> Task:
    return Task(Path(path).name, read_labelled(path, Columns()))


def _labelled_rows(
    path: str, columns: Columns, encoding: str | None
) -> Iterator[tuple[Row, Example]]:
    unlabelled = []
    with Corpus([path], columns.reading(encoding)).open() as opened:
        for row in opened.document.rows:
            try:
                if row.error:
                    raise row.error
                if example := _of_line(row) if opened.kind == "text" else _of_row(row, columns):
                    yield row, example
                elif opened.kind != "text" and any(row.fields.values()):
                    unlabelled.append(row.place)
            except WsdmetaError as error:
                raise error.at(row.place) from None
    if unlabelled:
        message = f"{unlabelled[0]}: left out rows that have no label, {len(unlabelled):,} in all."
        warnings.warn(message, WsdmetaWarning, stacklevel=1)


def _of_line(row: Row) -> Example | None:
    if not (line := row.fields["text"].strip()) or line.startswith("#"):
        return None
    label, colon, text = line.partition(":")
    if not (colon and label.strip() and text.strip()):
        remedy = 'Write the label, a colon and a text: "praise: A fine book."'
        raise WsdmetaError(f"{quoted(line)} is not a labelled text.", remedy)
    return Example(text.strip(), label=label.strip())


def _of_row(row: Row, columns: Columns) -> Example | None:
    names = [columns.label] if columns.label else LABELS
    name = next((name for name in names if find_field(row.fields, name)), None)
    if not name or not (label := row.name(name)):
        return None
    if not (example := columns.example(row)).text.strip():
        raise WsdmetaError("this row has a label, but its text is blank.", "Fill it, or remove it.")
    return replace(example, label=label)


def _require_alike(rows: Sequence[Row], examples: Sequence[Example]) -> None:
    if any(example.second_text for example in examples):
        for row, example in zip(rows, examples, strict=True):
            if not example.second_text:
                remedy = "Give every example a second text, or none."
                raise WsdmetaError("this is one text among pairs.", remedy, row.place)
