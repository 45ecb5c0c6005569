"""The label of a whole row, in a table or as doccano, Prodigy and Label Studio keep it."""

from collections.abc import Iterator, Sequence
from typing import Any

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.roles import find_field, plain_name, warn_of_choice
from wsdmeta.formats.rows import Row
from wsdmeta.formats.spans import is_turned_down, parsed_cell

LABELS = ("label", "gold_label", "class", "category", "is_duplicate", "sense", "quality")
LABEL_LISTS = ("labels", "cats")  # as doccano's earlier releases and its mixed projects name them
NAME_THE_FIELD = "Name the field of labels with --label-column."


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
