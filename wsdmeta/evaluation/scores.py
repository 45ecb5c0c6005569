"""From outcomes to the figures that `evaluate` gives, and to its file of mistakes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median_low

from wsdmeta.evaluation.f1 import MacroF1
from wsdmeta.evaluation.outcomes import Outcome
from wsdmeta.formats.results import FlatRow
from wsdmeta.formats.writing import write_flat_rows
from wsdmeta.metrics import calibration_error
from wsdmeta.prediction import NO_SENSE

THRESHOLDS = [hundredths / 100 for hundredths in range(101)]


@dataclass(frozen=True)
class SenseScore:
    """One taught gold sense's figures. `answers` counts what its `uses` were taken for."""

    word: str
    sense: str
    uses: int
    precision: float
    recall: float
    f1: float
    answers: dict[str, int]


@dataclass(frozen=True)
class UntaughtSense:
    """A gold sense that was not taught. `answers` counts what its `uses` were taken for."""

    word: str
    sense: str
    uses: int
    answers: dict[str, int]


@dataclass(frozen=True)
class Rejection:
    """What the flag `none` does at one threshold.

    Attributes:
        untaught: the uses of taught words' untaught senses, which should all be flagged.
        caught: those of them that are.
        lost: the uses of taught senses that are flagged too.
    """

    none_below: float
    untaught: int
    caught: int
    lost: int
    f1: float


@dataclass(frozen=True)
class Evaluation:
    """The score on a gold file. If that has untaught senses, the flag `none` counts as an answer.

    Attributes:
        tasks: the words or episodes that were scored.
        uses: the gold uses of taught senses.
        f1: each task's macro F1 over its taught gold senses, averaged.
        accuracy: the share of `uses` whose best sense is right, whatever the flag.
        ece: the expected calibration error of their `confidence`.
        false_none: the share of them that were flagged `none`.
        untaught: the other gold uses, whose word or sense was not taught.
        senses: each taught gold sense's figures; empty for episodes.
        f1_low, f1_high: the 95% interval of `f1`.
        f1_among_taught: the F1 of `uses` alone, whatever their flags.
        untaught_senses: the taught words' other gold senses.
        rejection: at the threshold in use. None if there are no such senses, or no fits.
        suggested: the same at the threshold that gives these gold uses the highest F1.
    """

    tasks: int
    uses: int
    f1: float
    accuracy: float
    ece: float
    false_none: float
    untaught: int
    senses: list[SenseScore]
    f1_low: float
    f1_high: float
    f1_among_taught: float
    untaught_senses: list[UntaughtSense]
    rejection: Rejection | None
    suggested: Rejection | None


def summarise(outcomes: Sequence[Outcome], total: int, none_below: float) -> Evaluation:
    """Some outcomes must be of taught senses. `total` counts all gold uses, judged or not."""
    taught = [outcome for outcome in outcomes if outcome.is_taught]
    macro_f1 = MacroF1(outcomes)
    rejection = None
    suggested = None
    if counts_none(outcomes):
        rejection = _rejection(outcomes, macro_f1, none_below)
        suggested = _rejection(outcomes, macro_f1, _best_threshold(macro_f1, none_below))
    f1 = macro_f1.interval(none_below if rejection else 0)
    answers = _answers_by_sense(outcomes, none_counts=rejection is not None)
    taught_senses = {(outcome.word, outcome.gold.sense) for outcome in taught}
    return Evaluation(
        tasks=len({outcome.word for outcome in taught}),
        uses=len(taught),
        f1=f1.share,
        accuracy=fmean(o.right for o in taught),
        ece=calibration_error((o.confidence, o.right) for o in taught),
        false_none=fmean(o.flag == "none" for o in taught),
        untaught=total - len(taught),
        senses=[s for s in _sense_scores(answers) if (s.word, s.sense) in taught_senses],
        f1_low=f1.low,
        f1_high=f1.high,
        f1_among_taught=MacroF1(taught).at(0),
        untaught_senses=[
            UntaughtSense(word, sense, counts.total(), dict(sorted(counts.items())))
            for (word, sense), counts in answers.items()
            if (word, sense) not in taught_senses
        ],
        rejection=rejection,
        suggested=suggested,
    )


def counts_none(outcomes: Sequence[Outcome]) -> bool:
    """Whether the flag `none` is scored as an answer: only where it can be the right one."""
    return any(not outcome.is_taught and outcome.fit is not None for outcome in outcomes)


def _rejection(outcomes: Sequence[Outcome], macro_f1: MacroF1, none_below: float) -> Rejection:
    flagged = [o for o in outcomes if o.fit is not None and o.fit < none_below]
    return Rejection(
        none_below=none_below,
        untaught=sum(not o.is_taught for o in outcomes),
        caught=sum(not o.is_taught for o in flagged),
        lost=sum(o.is_taught for o in flagged),
        f1=macro_f1.at(none_below),
    )


def _best_threshold(macro_f1: MacroF1, in_use: float) -> float:
    """The one in use unless another beats it, and then the middle one of those that tie."""
    scores = {threshold: macro_f1.at(threshold) for threshold in THRESHOLDS}
    highest = max(scores.values())
    if macro_f1.at(in_use) >= highest:
        return in_use
    return median_low(threshold for threshold, f1 in scores.items() if f1 == highest)


def _answers_by_sense(
    outcomes: Sequence[Outcome], none_counts: bool
) -> dict[tuple[str, str], Counter[str]]:
    """What the uses of each word and gold sense were taken for, in alphabetical order."""
    answers: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for o in outcomes:
        answer = NO_SENSE if none_counts and o.flag == "none" else o.predicted
        answers[o.word, o.gold.sense][answer] += 1
    return dict(sorted(answers.items()))


def _sense_scores(answers: dict[tuple[str, str], Counter[str]]) -> Iterator[SenseScore]:
    given: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, _), counts in answers.items():
        given[word].update(counts)
    for (word, sense), counts in answers.items():
        right = counts[sense]
        uses = counts.total()
        yield SenseScore(
            word=word,
            sense=sense,
            uses=uses,
            precision=right / max(1, given[word][sense]),
            recall=right / uses,
            f1=2 * right / (uses + given[word][sense]),
            answers=dict(sorted(counts.items())),
        )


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
