"""Users' tables of texts, text pairs or entity mentions, with or without labels."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from wsdmeta.arguments import SheetNames, sheet_names
from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted
from wsdmeta.example import Example
from wsdmeta.formats.class_labels import label_of, warn_of_label_columns
from wsdmeta.formats.labelled_lines import holds_example, parse_label_line
from wsdmeta.formats.reading import Corpus, Reading
from wsdmeta.formats.roles import CLASSIFIER_ROLES, TEXT_ROLES, Named, find_field, named_columns
from wsdmeta.formats.rows import Row

# The names under which the two texts of a pair are recognised, best first.
PAIRS = (
    ("text", "second_text"),
    ("text", "text2"),
    ("text", "text_pair"),
    ("text", "mention"),
    ("text", "entity"),
    ("text1", "text2"),
    ("sentence1", "sentence2"),
    ("question1", "question2"),
    ("text_a", "text_b"),
    ("premise", "hypothesis"),
    ("question", "sentence"),
    ("question", "answer"),
    ("#1 String", "#2 String"),
)
FIRST_TEXTS = tuple(dict.fromkeys(first for first, _ in PAIRS))


@dataclass(frozen=True)
class Columns:
    """The fields and sheets that the user named. Fields left out are recognised by their names."""

    text: str | None = None
    second: str | None = None
    label: str | None = None
    sheets: tuple[str, ...] = ()
    others: Named = ()

    @classmethod
    def of(
        cls,
        columns: Mapping[str, str] | None,
        sheet: SheetNames,
        text: str | None,
        second: str | None,
        label: str | None = None,
    ) -> "Columns":
        """From a column for each of some roles, and the options that each name one."""
        named = named_columns(columns, CLASSIFIER_ROLES, text=text, second=second, label=label)
        text, second, label = (named.pop(role, None) for role in ("text", "second", "label"))
        return cls(text, second, label, sheet_names(sheet), tuple(named.items()))

    def reading(self, encoding: str | None, kind: str | None = None) -> Reading:
        headings = () if self.text else FIRST_TEXTS
        how = Reading(
            encoding, self.text, kind, headings=headings, replacing=False, sheets=self.sheets
        )
        return replace(how, roles=TEXT_ROLES).with_columns(dict(self.others))

    def example(self, row: Row) -> Example:
        """The row's text or pair of texts, without its label."""
        first, second = self._recognised(row)
        first = self.text or first
        second = self.second or second
        text = row.text(first)
        if text is None:
            remedy = "Add it, or name the field of texts with --text-column."
            raise WsdmetaError(f"this row has no {quoted(first)}.", remedy)
        if self.second and not find_field(row.fields, self.second):
            raise WsdmetaError(f"this row has no {quoted(self.second)}.", "Check --second-column.")
        by_heading = replace(row, named=())  # the second text's column may be headed `text`
        return Example(text, second_text=by_heading.name(second) if second else None)

    def _recognised(self, row: Row) -> tuple[str, str | None]:
        """The fields of the first text and of any second one, going by their names."""
        firsts = [name for name in FIRST_TEXTS if find_field(row.fields, name)]
        for first, second in PAIRS:
            suits_the_user = not self.text or find_field([self.text], first)
            if first in firsts and suits_the_user and find_field(row.fields, second):
                return first, second
        return firsts[0] if firsts else "text", None


def mention_of(row: Row, example: Example) -> Example:
    """The example, with what lies between the row's `start` and `end` as its second text."""
    span = row.span(example.text)
    return replace(example, second_text=example.text[slice(*span)]) if span else example


def read_labelled(path: str, columns: Columns, encoding: str | None = None) -> list[Example]:
    """A file's labelled examples. Either all have a second text, or none has."""
    return [example for example, _ in read_placed(path, columns, encoding)]


def read_placed(path: str, columns: Columns, encoding: str | None) -> list[tuple[Example, str]]:
    """As `read_labelled`, with each example's file and line."""
    labelled = list(_labelled_rows(path, columns, encoding))
    if not labelled:
        remedy = "Give each row a `label`, or name the field of labels with --label-column."
        raise WsdmetaError("this file has no labelled texts.", remedy, path)
    if not any(example.second_text for _, example in labelled):
        with suppress(WsdmetaError):  # `start` and `end` may be anything: a subtitle's times, say
            labelled = [(row, mention_of(row, example)) for row, example in labelled]
    _require_alike(labelled)
    return [(replace(x, text=row.unguarded(x.text)), row.place) for row, x in labelled]


def _labelled_rows(
    path: str, columns: Columns, encoding: str | None
) -> Iterator[tuple[Row, Example]]:
    unlabelled = []
    shapes: set[tuple[str, ...]] = set()
    how = replace(columns.reading(encoding), for_examples=True)
    with Corpus([path], how).open() as opened:
        in_lines = opened.format.labels_in_lines
        for row in opened.document.rows:
            try:
                if row.error:
                    raise row.error
                example = _from_line(row.fields["text"]) if in_lines else _from_fields(row, columns)
            except WsdmetaError as error:
                raise error.at(row.place) from None
            if example:
                if not columns.label and (names := tuple(row.fields)) not in shapes:
                    shapes.add(names)
                    warn_of_label_columns(names, row.file)
                yield row, example
            elif not in_lines and any(row.fields.values()):
                unlabelled.append(row.place)
    if unlabelled:
        message = f"{unlabelled[0]}: left out rows that have no label, {len(unlabelled):,} in all."
        warnings.warn(message, WsdmetaWarning, stacklevel=1)


def _from_line(line: str) -> Example | None:
    if not holds_example(line):
        return None
    parsed = parse_label_line(line.strip())
    return Example(parsed.text, label=parsed.label)


def _from_fields(row: Row, columns: Columns) -> Example | None:
    label = label_of(row, columns.label)
    if not label:
        return None
    example = columns.example(row)
    if not example.text.strip():
        raise WsdmetaError("this row has a label, but its text is blank.", "Fill it, or remove it.")
    return replace(example, label=label)


def _require_alike(labelled: Sequence[tuple[Row, Example]]) -> None:
    singles = [row for row, example in labelled if not example.second_text]
    if 0 < len(singles) < len(labelled):
        remedy = "Give every example a second text, or none."
        raise WsdmetaError("this is one text among pairs.", remedy, singles[0].place)
