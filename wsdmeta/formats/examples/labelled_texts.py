"""Users' tables of texts, text pairs or entity mentions, with or without labels."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from wsdmeta.errors import WsdmetaError, errors_at, quoted, warn
from wsdmeta.example import Example
from wsdmeta.formats.annotated.spans import is_turned_down, parsed_cell
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.examples.notation import holds_example, parse_label_line
from wsdmeta.formats.options import Purpose, Reading
from wsdmeta.formats.prose import plain_text
from wsdmeta.formats.roles import (
    CLASSIFIER_ROLES,
    TEXT_ROLES,
    find_field,
    plain_name,
    warn_of_choice,
)
from wsdmeta.formats.rows import Row, lacks_text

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
FOR_CLASSIFYING = Purpose(
    TEXT_ROLES, CLASSIFIER_ROLES, text_headings=FIRST_TEXTS, replacing=False, writes_back=True
)
FOR_LABELLED_TEXTS = replace(FOR_CLASSIFYING, labelled=True, writes_back=False)
LABELS = ("label", "gold_label", "class", "category", "is_duplicate", "sense", "quality")
LABEL_LISTS = ("labels", "cats")  # as doccano's earlier releases and its mixed projects name them
NAME_THE_FIELD = "Name the field of labels with --label-column."


def texts_of(row: Row, how: Reading) -> Example:
    """The row's text or pair of texts, without its label."""
    first, second = _recognised(row, how.column("text"))
    first = how.column("text") or first
    named_second = how.column("second")
    second = named_second or second
    text = row.text(first)
    if text is None:
        raise lacks_text(first)
    if named_second and not find_field(row.fields, named_second):
        raise WsdmetaError(f"this row has no {quoted(named_second)}.", "Check --second-column.")
    by_heading = replace(row, named=())  # the second text's column may be headed `text`
    return Example(text, second_text=by_heading.name(second) if second else None)


def _recognised(row: Row, named_text: str | None) -> tuple[str, str | None]:
    """The fields of the first text and of any second one, going by their names."""
    firsts = [name for name in FIRST_TEXTS if find_field(row.fields, name)]
    for first, second in PAIRS:
        suits_the_user = not named_text or find_field([named_text], first)
        if first in firsts and suits_the_user and find_field(row.fields, second):
            return first, second
    return firsts[0] if firsts else "text", None


def mention_of(row: Row, example: Example) -> Example:
    """The example, with what lies between the row's `start` and `end` as its second text."""
    span = row.span(example.text)
    return replace(example, second_text=example.text[slice(*span)]) if span else example


def read_labelled(files: CorpusReader) -> list[tuple[Example, str]]:
    """The labelled examples, each with its place. Either all have a second text, or none has."""
    labelled = list(_labelled_rows(files))
    if not labelled:
        remedy = "Give each row a `label`, or name the field of labels with --label-column."
        raise WsdmetaError("this file has no labelled texts.", remedy, files.name)
    if not any(example.second_text for _, example in labelled):
        with suppress(WsdmetaError):  # `start` and `end` may be anything: a subtitle's times, say
            labelled = [(row, mention_of(row, example)) for row, example in labelled]
    _require_alike(labelled)
    return [(replace(x, text=row.unguarded(x.text)), row.place) for row, x in labelled]


def _labelled_rows(files: CorpusReader) -> Iterator[tuple[Row, Example]]:
    how = files.how
    unlabelled = []
    shapes: set[tuple[str, ...]] = set()
    with files.open() as opened:
        in_lines = opened.format is plain_text.INPUT
        for row in opened.document.rows:
            with errors_at(row.place):
                if row.error:
                    raise row.error
                example = _from_line(row.fields["text"]) if in_lines else _from_fields(row, how)
            if example:
                if not how.column("label") and (names := tuple(row.fields)) not in shapes:
                    shapes.add(names)
                    warn_of_label_columns(names, row.file)
                yield row, example
            elif not in_lines and any(row.fields.values()):
                unlabelled.append(row.place)
    if unlabelled:
        warn(f"{unlabelled[0]}: left out rows that have no label, {len(unlabelled):,} in all.")


def _from_fields(row: Row, how: Reading) -> Example | None:
    label = label_of(row, how.column("label"))
    if not label:
        return None
    example = texts_of(row, how)
    if not example.text.strip():
        raise WsdmetaError("this row has a label, but its text is blank.", "Fill it, or remove it.")
    return replace(example, label=label)


def _from_line(line: str) -> Example | None:
    if not holds_example(line):
        return None
    parsed = parse_label_line(line.strip())
    return Example(parsed.text, label=parsed.label)


def _require_alike(labelled: Sequence[tuple[Row, Example]]) -> None:
    singles = [row for row, example in labelled if not example.second_text]
    if 0 < len(singles) < len(labelled):
        remedy = "Give every example a second text, or none."
        raise WsdmetaError("this is one text among pairs.", remedy, singles[0].place)


def label_of(row: Row, column: str | None) -> str | None:
    """The row's one label, or None if it has none. `column` is the field that the user named."""
    is_users_answer = "question" in row.fields or column == "answer"
    if is_turned_down(row.fields) and not is_users_answer:
        return None
    names = (row.unguarded(_name(value)).strip() for value in _values(row, column))
    labels = list(dict.fromkeys(filter(None, names)))
    if len(labels) > 1:
        cause = f"this text has {len(labels)} labels: {', '.join(map(quoted, labels[:3]))}."
        raise WsdmetaError(cause, "Keep one, since `classify` gives each text one.")
    return labels[0] if labels else None


def warn_of_label_columns(names: Sequence[str], file: str) -> None:
    """Say so if several of the fields could hold the labels, and none is called `label`."""
    found = list(dict.fromkeys(filter(None, (find_field(names, label) for label in LABELS))))
    if len(found) > 1 and plain_name(found[0]) != "label":
        warn_of_choice(found, "label", file)


def _values(row: Row, column: str | None) -> list[Any]:
    fields = row.fields
    if not column and isinstance(fields.get("accept"), list):  # Prodigy's choices
        return list(fields["accept"])
    for name in [column] if column else LABELS:
        if field := find_field(fields, name):
            value = parsed_cell(fields[field])
            if isinstance(value, dict) and "choices" in value:  # Label Studio's CSV or JSON-MIN
                value = value["choices"]
            return value if isinstance(value, list) else [value]
    if isinstance(fields.get("annotations"), list):
        try:
            return list(_choices(fields["annotations"], column))
        except (LookupError, TypeError, AttributeError) as error:
            raise WsdmetaError("annotations are not Label Studio's.", NAME_THE_FIELD) from error
    lists = (fields[name] for name in LABEL_LISTS if isinstance(fields.get(name), list))
    return [] if column else next(lists, [])


def _choices(annotations: list[Any], tag: str | None) -> Iterator[Any]:
    """What Label Studio's annotators chose, under one tag of the interface if that is named."""
    for annotation in annotations:
        for region in [] if annotation.get("was_cancelled") else annotation["result"]:
            if tag is None or region.get("from_name") == tag:
                yield from region.get("value", {}).get("choices", ())


def _name(value: object) -> str:
    if isinstance(value, list | dict):
        raise WsdmetaError("this row labels spans, and not its whole text.", NAME_THE_FIELD)
    return "" if value is None else str(value).strip()
