"""Find the weak spots in what has been taught."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from wsdmeta.errors import quoted
from wsdmeta.lexicography.evaluation import Outcome, leave_one_out
from wsdmeta.lexicon.lessons import Lesson
from wsdmeta.lexicon.lexicon import Entry, Lexicon
from wsdmeta.progress import Report

FEWEST_EXAMPLES = 3
SURE_OF_ANOTHER = 0.8
MOST_CONFUSED = 1 / 3


@dataclass(frozen=True)
class Problem:
    """`place` is the file and line of a mislabelled example, and otherwise empty."""

    kind: Literal["mislabelled", "thin", "alike"]
    senses: tuple[str, ...]
    place: str
    message: str


@dataclass(frozen=True)
class WordCheck:
    """Attributes:
    examples: by sense, counting a definition as one.
    tested: the examples whose sense has another to stand in for them.
    accuracy: on those, each judged by all the others; None if there was nothing to tell apart.
    """

    word: str
    examples: dict[str, int]
    tested: int
    accuracy: float | None
    problems: list[Problem]


Trials = Sequence[tuple[Lesson, Outcome]]


def check(lexicon: Lexicon, report: Report) -> list[WordCheck]:
    trials = defaultdict(list)
    for lesson, outcome in leave_one_out(lexicon, report):
        trials[outcome.task].append((lesson, outcome))
    return [_check_word(entry, trials[entry.word]) for entry in lexicon.entries.values()]


def _check_word(entry: Entry, trials: Trials) -> WordCheck:
    counts = Counter(lesson.sense for lesson in entry.taught.values())
    accuracy = fmean(o.right for _, o in trials) if trials and len(counts) > 1 else None
    problems = [*_mislabelled(trials), *_alike(trials), *_thin(counts)]
    return WordCheck(entry.word, dict(counts), len(trials), accuracy, problems)


def _mislabelled(trials: Trials) -> Iterator[Problem]:
    for lesson, outcome in sorted(trials, key=lambda trial: -trial[1].prediction.confidence):
        guess = outcome.prediction
        if not outcome.right and guess.confidence >= SURE_OF_ANOTHER and guess.flag != "none":
            message = (
                f"labelled {quoted(lesson.sense)}, but it looks like {quoted(guess.sense)} "
                f"({guess.confidence:.0%}): {lesson.marked}"
            )
            yield Problem("mislabelled", (lesson.sense, guess.sense), lesson.place, message)


def _alike(trials: Trials) -> Iterator[Problem]:
    """Two senses are too alike if they take each other's examples, in both directions."""
    tested = Counter(outcome.gold for _, outcome in trials)
    taken = Counter((o.gold, o.prediction.sense) for _, o in trials if not o.right)
    for first, second in sorted(pair for pair in taken if pair[0] < pair[1]):
        confused, total = (
            taken[first, second] + taken[second, first],
            tested[first] + tested[second],
        )
        if taken[second, first] and confused >= MOST_CONFUSED * total:
            message = (
                f"{quoted(first)} and {quoted(second)} are taken for each other in {confused} of "
                f"{total} examples. Merge them, or add examples that show the difference."
            )
            yield Problem("alike", (first, second), "", message)


def _thin(counts: Counter[str]) -> Iterator[Problem]:
    for sense, count in counts.items():
        if count < FEWEST_EXAMPLES:
            has = "one example" if count == 1 else f"{count} examples"
            message = f"{quoted(sense)} has only {has}. Give it at least {FEWEST_EXAMPLES}."
            yield Problem("thin", (sense,), "", message)
