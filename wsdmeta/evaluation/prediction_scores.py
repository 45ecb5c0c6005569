"""Score another system's predictions on a file of episodes, as `evaluate` scores a model."""

import os
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from wsdmeta.datasets.episode_files import read_episodes
from wsdmeta.errors import WsdmetaError, errors_at, quoted, warn
from wsdmeta.evaluation.f1 import MacroF1
from wsdmeta.evaluation.outcomes import Outcome
from wsdmeta.example import Example, Span
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.options import Purpose, Reading
from wsdmeta.formats.roles import find_field
from wsdmeta.formats.rows import Row
from wsdmeta.lexicon.examples import TaughtExample, marked
from wsdmeta.system.files import AnyPath

REMEDY = 'Give each query use a row, with its sense as "predicted"; see docs/training.md.'
Use = tuple[str, Span | None]


@dataclass(frozen=True)
class PredictionScore:
    """Its figures are worked out as those of an `Evaluation` are."""

    tasks: int
    uses: int
    f1: float
    f1_low: float
    f1_high: float
    accuracy: float


class _Answer(NamedTuple):
    place: str
    sense: str
    use: Use | None


def score_predictions(
    episodes: AnyPath, predictions: AnyPath, *, encoding: str | None = None
) -> PredictionScore:
    """Score another system's answers to a file of episodes.

    Rows with `text`, `start` and `end` may be in any order. Others follow the order of the queries.
    """
    drawn = read_episodes(Path(episodes))
    queries = [(number, use) for number, episode in enumerate(drawn) for use in episode.query]
    path = os.fspath(predictions)
    answers = list(_read_answers(path, encoding))
    if len(answers) != len(queries):
        cause = f"this has {len(answers):,} predictions for {len(queries):,} query uses."
        raise WsdmetaError(cause, REMEDY, path)
    if all(answer.use for answer in answers):
        answers = list(_in_order_of([use for _, use in queries], answers, path))
    outcomes = []
    untaught = []
    for (number, use), answer in zip(queries, answers, strict=True):
        gold = TaughtExample(answer.place, str(number), use)
        outcomes.append(Outcome(str(number), gold, answer.sense, 1.0, None, "ok"))
        if answer.sense not in {example.label for example in drawn[number].support}:
            untaught.append(answer)
    if untaught:
        warn(
            f"{untaught[0].place}: {quoted(untaught[0].sense)} is not a sense in its episode's "
            f"support. Such predictions count as wrong, {len(untaught):,} in all."
        )
    f1 = MacroF1(outcomes).interval(0)
    accuracy = fmean(outcome.right for outcome in outcomes)
    return PredictionScore(len(drawn), len(queries), f1.share, f1.low, f1.high, accuracy)


def _read_answers(path: str, encoding: str | None) -> Iterator[_Answer]:
    how = Reading(Purpose(headings=("predicted",), replacing=False), encoding, unit="line")
    with CorpusReader([path], how).open() as opened:
        for row in opened.document.rows:
            with errors_at(row.place):
                if row.error:
                    raise row.error
                if row.fields:
                    yield _answer(row)


def _answer(row: Row) -> _Answer:
    """`sense` is never read, since a row that was copied from the episodes has the gold there."""
    if not find_field(row.fields, "predicted"):
        raise WsdmetaError('this row has no "predicted".', REMEDY)
    text = row.text()
    span = row.span(text) if text else None
    return _Answer(row.place, row.name("predicted") or "", (text, span) if text and span else None)


def _in_order_of(
    queries: Sequence[Example], answers: Sequence[_Answer], path: str
) -> Iterator[_Answer]:
    """A use that is in several episodes takes its predictions in turn."""
    waiting: dict[Use | None, deque[_Answer]] = defaultdict(deque)
    for answer in answers:
        waiting[answer.use].append(answer)
    for use in queries:
        own = waiting[use.text, use.span]
        if not own:
            cause = f"there is no prediction for {quoted(marked(use, 30), 100)}."
            raise WsdmetaError(cause, "Check that these are the same episodes.", path)
        yield own.popleft()
