"""Score a model against gold labels. Nothing here trains or writes."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from wsdmeta.errors import WsdmetaError, WsdmetaWarning
from wsdmeta.example import Episode
from wsdmeta.lexicon.finder import word_key
from wsdmeta.lexicon.lessons import Lesson
from wsdmeta.lexicon.lexicon import Lexicon, Target
from wsdmeta.metrics import calibration_error, macro_f1
from wsdmeta.prediction import Prediction
from wsdmeta.progress import Report, silent

BATCH = 512


@dataclass(frozen=True)
class SenseScore:
    """`answers` counts what its gold `uses` were taken for: a row of the confusion table."""

    word: str
    sense: str
    uses: int
    precision: float
    recall: float
    f1: float
    answers: dict[str, int]


@dataclass(frozen=True)
class Evaluation:
    """Attributes:
    tasks: the words or episodes that were scored.
    uses: the gold uses that were scored.
    f1: each task's macro F1 over its gold senses, averaged.
    ece: the expected calibration error of `confidence`.
    false_none: the share of scored uses that were flagged `none`.
    untaught: gold uses of a word or sense that was not taught, which are not scored.
    senses: each gold sense's figures; empty for episodes.
    """

    tasks: int
    uses: int
    f1: float
    accuracy: float
    ece: float
    false_none: float
    untaught: int
    senses: list[SenseScore]


@dataclass(frozen=True, slots=True)
class Outcome:
    task: str
    gold: str
    prediction: Prediction

    @property
    def right(self) -> bool:
        return self.prediction.sense == self.gold


def summarise(outcomes: Iterable[Outcome], total: int) -> Evaluation:
    tasks: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        tasks[outcome.task].append(outcome)
    scored = [outcome for task in tasks.values() for outcome in task]
    if not scored:
        raise WsdmetaError(
            "none of the labelled uses has another example of its word and sense to learn from.",
            "Spell words and senses as the examples do, and give each sense at least two uses.",
        )
    return Evaluation(
        tasks=len(tasks),
        uses=len(scored),
        f1=fmean(
            macro_f1([o.gold for o in task], [o.prediction.sense for o in task])
            for task in tasks.values()
        ),
        accuracy=fmean(o.right for o in scored),
        ece=calibration_error((o.prediction.confidence, o.right) for o in scored),
        false_none=fmean(o.prediction.flag == "none" for o in scored),
        untaught=total - len(scored),
        senses=[score for word in sorted(tasks) for score in _by_sense(word, tasks[word])],
    )


def _by_sense(word: str, outcomes: Sequence[Outcome]) -> Iterator[SenseScore]:
    given = Counter(outcome.prediction.sense for outcome in outcomes)
    for sense in sorted({outcome.gold for outcome in outcomes}):
        answers = Counter(o.prediction.sense for o in outcomes if o.gold == sense)
        right, uses = answers[sense], answers.total()
        figures = right / max(1, given[sense]), right / uses, 2 * right / (uses + given[sense])
        yield SenseScore(word, sense, uses, *figures, dict(sorted(answers.items())))


def against_gold(lexicon: Lexicon, gold: Sequence[Lesson], report: Report) -> Iterator[Outcome]:
    taught = {(key, x.label) for key, entry in lexicon.entries.items() for x in entry.taught}
    answerable = [use for use in gold if (word_key(use.word), use.sense) in taught]
    for first in range(0, len(answerable), BATCH):
        report("Scoring", first, len(answerable))
        batch = answerable[first : first + BATCH]
        targets = [Target(use.word, use.example.text, use.example.span or (0, 0)) for use in batch]
        for use, prediction in zip(batch, lexicon.judge(targets), strict=True):
            yield Outcome(prediction.word, use.sense, prediction)


def on_labelled(lexicon: Lexicon, lessons: Sequence[Lesson], report: Report) -> Evaluation:
    gold = [lesson for lesson in lessons if not lesson.is_definition]
    if not lexicon.entries:
        fresh = lexicon.emptied()
        fresh.add(lessons)
        outcomes = (outcome for _, outcome in leave_one_out(fresh, report))
        return summarise(outcomes, len({(word_key(use.word), use.example) for use in gold}))
    taught = {example for entry in lexicon.entries.values() for example in entry.taught}
    if seen := sum(use.example in taught for use in gold):
        message = (
            f"{seen} of the {len(gold)} labelled uses are also examples, which flatters the score."
        )
        warnings.warn(message, WsdmetaWarning, stacklevel=1)
    return summarise(against_gold(lexicon, gold, report), len(gold))


def on_episodes(lexicon: Lexicon, episodes: Sequence[Episode], report: Report) -> Evaluation:
    """Each episode is taught afresh; what `lexicon` itself was taught plays no part."""
    outcomes: list[Outcome] = []
    for number, episode in enumerate(episodes):
        report("Scoring", number, len(episodes))
        fresh = lexicon.emptied()
        fresh.add((Lesson("", str(number), x) for x in episode.support), warn=False)
        query = [Lesson("", str(number), example) for example in episode.query]
        outcomes += against_gold(fresh, query, silent)
    return replace(summarise(outcomes, sum(len(e.query) for e in episodes)), senses=[])


def leave_one_out(lexicon: Lexicon, report: Report) -> Iterator[tuple[Lesson, Outcome]]:
    for number, entry in enumerate(lexicon.entries.values()):
        report("Checking", number, len(lexicon.entries))
        for lesson, prediction in lexicon.judge_left_out(entry):
            yield lesson, Outcome(entry.word, lesson.sense, prediction)
