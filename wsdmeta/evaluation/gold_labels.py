"""Score and check a classifier, by taking its texts for the uses of one nameless word."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from wsdmeta.errors import WsdmetaError, errors_at
from wsdmeta.evaluation.checking import WordCheck, check_word
from wsdmeta.evaluation.gold_uses import score, warn_of_overlap
from wsdmeta.evaluation.outcomes import Outcome, in_batches
from wsdmeta.evaluation.scores import Evaluation
from wsdmeta.example import Example
from wsdmeta.inference.labels import Labels
from wsdmeta.inference.model import Model
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.prediction import NO_SENSE, Thresholds
from wsdmeta.progress import Report

Placed = Mapping[Example, str]
"""Labelled texts, each with the place that it came from."""


def check_labels(labels: Labels, taught: Placed, report: Report) -> WordCheck:
    return check_word("", _as_uses(taught), list(_leave_one_out(labels, taught, report)))


def evaluate_labels(
    labels: Labels,
    taught: Placed,
    gold: Sequence[tuple[Example, str]],
    path: str,
    mistakes: Path | None,
    report: Report,
) -> Evaluation:
    uses = [TaughtExample(place, "", example) for example, place in gold]
    warn_of_overlap(uses, _as_uses(taught))
    outcomes = list(_against_gold(labels, uses, report))
    return _score(outcomes, len(uses), labels, path, mistakes)


def evaluate_among_themselves(
    model: Model,
    thresholds: Thresholds,
    gold: Placed,
    path: str,
    mistakes: Path | None,
    report: Report,
) -> Evaluation:
    """Judge each text by all the others. One that is labelled `NO_SENSE` teaches nothing."""
    labels = Labels(model, (example for example in gold if example.label != NO_SENSE), thresholds)
    unlabelled = [use for use in _as_uses(gold) if use.sense == NO_SENSE]
    outcomes = [*_leave_one_out(labels, gold, report), *_against_gold(labels, unlabelled, report)]
    return _score(outcomes, len(gold), labels, path, mistakes)


def _score(
    outcomes: Sequence[Outcome], total: int, labels: Labels, path: str, mistakes: Path | None
) -> Evaluation:
    if not any(outcome.is_taught for outcome in outcomes):
        raise WsdmetaError(
            "none of these texts has another example of its label to learn from.",
            "Spell labels as the examples do, and give each label at least two texts.",
            path,
        )
    return score(outcomes, total, labels.thresholds.none_below, path, mistakes)


def _as_uses(texts: Placed) -> list[TaughtExample]:
    return [TaughtExample(place, "", example) for example, place in texts.items()]


def _against_gold(
    labels: Labels, gold: Sequence[TaughtExample], report: Report
) -> Iterator[Outcome]:
    for batch in in_batches(gold, report):
        answers = labels.predict([_query(labels, use) for use in batch])
        for use, label in zip(batch, answers, strict=True):
            yield Outcome.of_text(use, label, use.sense in labels.names)


def _query(labels: Labels, use: TaughtExample) -> Example:
    with errors_at(use.place):
        return labels.query(use.example.unlabelled())


def _leave_one_out(labels: Labels, places: Placed, report: Report) -> Iterator[Outcome]:
    for index, example in enumerate(labels.examples):
        report("Checking", index, len(labels.examples))
        if label := labels.judge_left_out(index):
            yield Outcome.of_text(TaughtExample(places[example], "", example), label)
