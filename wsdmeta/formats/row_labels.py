"""The senses that a corpus's own rows carry, and whether a person or wsdmeta put them there."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from wsdmeta.formats.results import answers_in_cell
from wsdmeta.formats.roles import find_field, plain_name
from wsdmeta.formats.rows import OURS, Row
from wsdmeta.formats.tables.table import TableRow
from wsdmeta.prediction import ORIGINAL_SENSE


@dataclass(frozen=True, slots=True)
class RowLabel:
    """A sense that a person gave.

    Attributes:
        start: which of the row's uses it is for, if we answered for several.
        is_copy: whether we wrote it, from a label that the user has elsewhere.
        may_be_other: whether its column, such as `label` or `class`, may hold something else.
    """

    sense: str
    start: str | None = None
    is_copy: bool = False
    may_be_other: bool = False


def labels_in(row: Row) -> list[RowLabel]:
    """The row's labels, the weightiest last. Of our own answers, only corrected ones are labels."""
    labels = list(_in_sense_column(row))
    if isinstance(row, TableRow) and row.earlier_answers:
        labels = [*_among_our_answers(row, row.earlier_answers), *labels]
    return sorted(labels, key=lambda label: not label.is_copy)


def _in_sense_column(row: Row) -> Iterator[RowLabel]:
    column = find_field(row.fields, "sense", row.named)
    if column is None or isinstance(row.fields[column], list | dict):
        return
    names = list(row.fields)
    following = names[names.index(column) + 1 :]
    is_named = column == dict(row.named).get("sense")
    if _is_ours(following) and not is_named:
        ours = {name.removeprefix(OURS): row.fields[name] for name in sorted(names, key=len)}
        yield from _among_our_answers(row, ours)
    elif sense := _text(row, row.fields[column]):
        yield RowLabel(sense, may_be_other=not is_named and plain_name(column) != "sense")


def _is_ours(following: list[str]) -> bool:
    """Our column of senses is the last such before that of the runners-up."""
    fields = (name.removeprefix(OURS) for name in following)
    return next((field for field in fields if field in ("sense", "runner_up")), "") == "runner_up"


def _among_our_answers(row: Row, answers: Mapping[str, Any]) -> Iterator[RowLabel]:
    senses, originals, starts, runners_up, deciders = (
        answers_in_cell(_text(row, answers.get(field)))
        for field in ("sense", ORIGINAL_SENSE, "start", "runner_up", "decided_by")
    )
    for index, sense in enumerate(senses):
        at = slice(index, index + 1)
        if ORIGINAL_SENSE in answers:
            is_corrected = originals[at] != [sense]
        else:  # then the only sign is that the runner-up has been chosen
            is_corrected = runners_up[at] == [sense]
        if sense and (is_corrected or deciders[at] == ["label"]):
            start = "".join(starts[at]) if len(starts) == len(senses) > 1 else None
            yield RowLabel(sense, start, is_copy=not is_corrected)


def _text(row: Row, value: object) -> str:
    return "" if value is None else row.unguarded(str(value)).strip()
