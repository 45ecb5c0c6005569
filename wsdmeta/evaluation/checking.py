"""Find the weak spots in what has been taught."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from wsdmeta.errors import quoted
from wsdmeta.evaluation.outcomes import Outcome, leave_one_out
from wsdmeta.example import Example
from wsdmeta.lexicon.examples import SHOWN_CONTEXT, TaughtExample, marked
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.prediction import NO_SENSE
from wsdmeta.progress import Report

FEWEST_EXAMPLES = 3
SURE_OF_ANOTHER = 0.8  # the confidence at which an example is called mislabelled
MOST_CONFUSED = 1 / 3  # the share of two senses' examples at which they are called alike


@dataclass(frozen=True)
class Problem:
    """Something to improve. `place` is where a mislabelled example is, and otherwise empty."""

    kind: Literal["mislabelled", "thin", "alike"]
    senses: tuple[str, ...]
    place: str
    message: str


@dataclass(frozen=True)
class WordCheck:
    """How well one word has been taught. For a classifier, `word` is empty.

    Attributes:
        examples: by sense, counting a definition as one.
        tested: the examples whose sense has another to stand in for them.
        accuracy: on those, each judged by all the others; None if there was nothing to tell apart.
    """

    word: str
    examples: dict[str, int]
    tested: int
    accuracy: float | None
    problems: list[Problem]


def check(words: TaughtWords, report: Report) -> list[WordCheck]:
    outcomes = defaultdict(list)
    for outcome in leave_one_out(words, report):
        outcomes[outcome.word].append(outcome)
    return [check_word(word.name, word.examples, outcomes[word.name]) for word in words]


def check_word(
    word: str, examples: Sequence[TaughtExample], outcomes: Sequence[Outcome]
) -> WordCheck:
    counts = Counter(taught.sense for taught in examples)
    accuracy = None
    if outcomes and len(counts.keys() - {NO_SENSE}) > 1:
        accuracy = fmean(outcome.right for outcome in outcomes)
    problems = [*_mislabelled(outcomes), *_alike(outcomes), *_thin(counts)]
    return WordCheck(word, dict(counts), len(outcomes), accuracy, problems)


def _mislabelled(outcomes: Sequence[Outcome]) -> Iterator[Problem]:
    for outcome in sorted(outcomes, key=lambda outcome: -outcome.confidence):
        gold = outcome.gold
        if not outcome.right and outcome.confidence >= SURE_OF_ANOTHER and outcome.flag != "none":
            message = (
                f"labelled {quoted(gold.sense)}, but it looks like {quoted(outcome.predicted)} "
                f"({outcome.confidence:.0%}): {_shown(gold.example)}"
            )
            yield Problem("mislabelled", (gold.sense, outcome.predicted), gold.place, message)


def _shown(example: Example) -> str:
    if example.span:
        return marked(example)
    texts = filter(None, (example.text, example.second_text))
    return " / ".join(quoted(text, SHOWN_CONTEXT) for text in texts)


def _alike(outcomes: Sequence[Outcome]) -> Iterator[Problem]:
    """Two senses are too alike if they take each other's examples, in both directions."""
    tested = Counter(outcome.gold.sense for outcome in outcomes)
    taken = Counter((o.gold.sense, o.predicted) for o in outcomes if not o.right)
    for first, second in sorted(pair for pair in taken if pair[0] < pair[1]):
        confused = taken[first, second] + taken[second, first]
        total = tested[first] + tested[second]
        if taken[second, first] and confused >= MOST_CONFUSED * total:
            message = (
                f"{quoted(first)} and {quoted(second)} are taken for each other in {confused} of "
                f"{total} examples. Merge them, or add examples that show the difference."
            )
            yield Problem("alike", (first, second), "", message)


def _thin(counts: Counter[str]) -> Iterator[Problem]:
    for sense, count in counts.items():
        if count < FEWEST_EXAMPLES and sense != NO_SENSE:
            has = "one example" if count == 1 else f"{count} examples"
            message = f"{quoted(sense)} has only {has}. Give it at least {FEWEST_EXAMPLES}."
            yield Problem("thin", (sense,), "", message)
