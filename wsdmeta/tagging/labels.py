"""Give the senses in a row's own `sense` column to the uses that they are meant for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from wsdmeta.errors import quoted, warn
from wsdmeta.formats.row_labels import RowLabel, labels_in
from wsdmeta.formats.rows import Row
from wsdmeta.lexicon.sources import Target
from wsdmeta.matching.finder import Occurrence, word_key
from wsdmeta.prediction import NO_SENSE

T = TypeVar("T", bound=Target | Occurrence)


def with_labels(uses: Sequence[T], row: Row) -> Sequence[T]:
    """The uses, with the row's labels. One that was only found has no sense to settle."""
    targets: list[Target] = [use for use in uses if isinstance(use, Target)]
    labelled: dict[int, Target] = {}
    for label in labels_in(row) if targets else ():
        meant = _meant_by(label, targets, row)
        if len(meant) > 1 and any(_sense(label, target) for target in meant):
            cause = f"this row has one sense and {len(meant)} uses, so the model judges them."
            warn(f"{row.place}: {cause}\n  Put brackets around the use that you labelled.")
        elif meant and (sense := _sense(label, meant[0])):
            (target,) = meant
            _warn_if_untaught(sense, target, row)
            if not (label.is_copy and target.label):  # the examples may have been corrected since
                labelled[id(target)] = replace(target, label=sense)
    return [labelled.get(id(use), use) for use in uses] if labelled else uses  # type: ignore[misc]


def _meant_by(label: RowLabel, targets: list[Target], row: Row) -> list[Target]:
    if label.start is not None:
        return [target for target in targets if str(target.span[0]) == label.start]
    if not row.markup.hit and (word := row.name("word")):
        targets = [x for x in targets if word_key(word) in map(word_key, (x.word, x.use.target))]
    bracketed = [target for target in targets if _is_bracketed(target)]
    return bracketed or [x for x in targets if label.sense in x.source.senses_of(x.word)] or targets


def _is_bracketed(target: Target) -> bool:
    start, end = target.span
    return target.text.endswith("[", 0, start) and target.text.startswith("]", end)


def _sense(label: RowLabel, target: Target) -> str | None:
    """A column such as `label` holds senses only where it names one that was taught."""
    known = [*target.source.senses_of(target.word), NO_SENSE]
    if label.sense in known:
        return label.sense
    alike = (sense for sense in known if word_key(sense) == word_key(label.sense))
    return next(alike, None if label.may_be_other else label.sense)


def _warn_if_untaught(sense: str, target: Target, row: Row) -> None:
    taught = target.source.senses_of(target.word)
    if taught and sense not in (*taught, NO_SENSE):
        cause = f"{quoted(sense)} is not a taught sense of {quoted(target.word)}"
        warn(f"{row.file}: {cause}, so only the rows that name it get it.")
