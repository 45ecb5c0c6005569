"""Write the gold uses that `evaluate` counted wrong, as a file that can be taught."""

from collections.abc import Sequence
from pathlib import Path

from wsdmeta.formats.results import FlatRow
from wsdmeta.formats.writing import write_flat_rows
from wsdmeta.lexicography.outcomes import Outcome
from wsdmeta.lexicography.scores import counts_none


def write_mistakes(outcomes: Sequence[Outcome], path: Path) -> None:
    none_counts = counts_none(outcomes)
    rows = (_row(outcome) for outcome in outcomes if _is_mistake(outcome, none_counts))
    write_flat_rows(rows, list(_row(outcomes[0])), path, None)


def _is_mistake(outcome: Outcome, none_counts: bool) -> bool:
    if none_counts and outcome.flag == "none":
        return outcome.is_taught
    return not outcome.right


def _row(outcome: Outcome) -> FlatRow:
    example = outcome.gold.example
    row: FlatRow = {"place": outcome.gold.place}
    if example.span:
        start, end = example.span
        row |= {"word": outcome.word, "sense": example.label, "text": example.text}
        row |= {"start": start, "end": end}
    else:
        row |= {"label": example.label, "text": example.text}
    if example.second_text is not None:
        row["second_text"] = example.second_text
    row |= {"predicted": outcome.predicted, "confidence": outcome.confidence}
    if outcome.fit is not None:
        row["fit"] = outcome.fit
    return row | {"flag": outcome.flag}
