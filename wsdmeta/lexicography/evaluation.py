"""Score a model against gold labels. Nothing here trains or writes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from wsdmeta.datasets.episode_files import is_episodes_file, read_episodes
from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.example import Episode
from wsdmeta.formats.reading import Reading
from wsdmeta.lexicon.example_files import read_examples
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.lexicon.finder import word_key
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.sources import Target, predict
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.metrics import calibration_error, macro_f1
from wsdmeta.prediction import Prediction
from wsdmeta.progress import Report, silent

BATCH_USES = 512


@dataclass(frozen=True)
class SenseScore:
    """One gold sense's figures. `answers` counts what its `uses` were taken for."""

    word: str
    sense: str
    uses: int
    precision: float
    recall: float
    f1: float
    answers: dict[str, int]


@dataclass(frozen=True)
class Evaluation:
    """The score on a gold file.

    Attributes:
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
    """A labelled use, and what it was taken for."""

    gold: TaughtExample
    prediction: Prediction

    @property
    def right(self) -> bool:
        return self.prediction.sense == self.gold.sense


def evaluate(lexicon: Lexicon, path: str, how: Reading, report: Report) -> Evaluation:
    """Score on a file of episodes, or on a labelled file."""
    if is_episodes_file(Path(path)):
        return _on_episodes(lexicon, read_episodes(Path(path)), report)
    labelled = lexicon.resolve(read_examples(path, how))
    try:
        return _on_labelled(lexicon, labelled, report)
    except WsdmetaError as error:
        raise error.at(path) from None


def _on_labelled(lexicon: Lexicon, labelled: Sequence[TaughtExample], report: Report) -> Evaluation:
    """If nothing has been taught, each use is judged by all the others."""
    gold = [use for use in labelled if not use.is_definition]
    words = lexicon.snapshot()
    if not words:
        fresh = lexicon.empty_copy()
        fresh.teach(labelled)
        distinct = {(word_key(use.word), use.example) for use in gold}
        return _summarise(leave_one_out(fresh.snapshot(), report), len(distinct))
    examples = {taught.example for word in words for taught in word.examples}
    if seen := sum(use.example in examples for use in gold):
        warn(
            f"{seen} of the {len(gold)} labelled uses are also examples, which flatters the score."
        )
    return _summarise(_against_gold(words, gold, report), len(gold))


def _on_episodes(lexicon: Lexicon, episodes: Sequence[Episode], report: Report) -> Evaluation:
    """Each episode is taught afresh; what `lexicon` itself was taught plays no part."""
    outcomes: list[Outcome] = []
    for number, episode in enumerate(episodes):
        report("Scoring", number, len(episodes))
        fresh = lexicon.empty_copy()
        fresh.add(TaughtExample("", str(number), example) for example in episode.support)
        query = [TaughtExample("", str(number), example) for example in episode.query]
        outcomes += _against_gold(fresh.snapshot(), query, silent)
    total = sum(len(episode.query) for episode in episodes)
    return replace(_summarise(outcomes, total), senses=[])


def _against_gold(
    words: TaughtWords, gold: Sequence[TaughtExample], report: Report
) -> Iterator[Outcome]:
    """Judge those uses whose word and sense have been taught."""
    taught = {(word_key(word.name), sense) for word in words for sense in word.senses}
    answerable = [use for use in gold if (word_key(use.word), use.sense) in taught]
    for first in range(0, len(answerable), BATCH_USES):
        report("Scoring", first, len(answerable))
        batch = answerable[first : first + BATCH_USES]
        targets = [Target(words, words[x.word].name, x.example.text, x.span) for x in batch]
        yield from map(Outcome, batch, predict(targets, words.model))


def leave_one_out(words: TaughtWords, report: Report) -> Iterator[Outcome]:
    """Judge each example by the other examples of its word."""
    for number, word in enumerate(words):
        report("Checking", number, len(words))
        for taught, prediction in words.judge_left_out(word):
            yield Outcome(taught, prediction)


def _summarise(outcomes: Iterable[Outcome], total: int) -> Evaluation:
    """`total` counts the gold uses, scored or not."""
    tasks: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        tasks[outcome.prediction.word].append(outcome)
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
            macro_f1([o.gold.sense for o in task], [o.prediction.sense for o in task])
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
    for sense in sorted({outcome.gold.sense for outcome in outcomes}):
        answers = Counter(o.prediction.sense for o in outcomes if o.gold.sense == sense)
        right = answers[sense]
        uses = answers.total()
        yield SenseScore(
            word=word,
            sense=sense,
            uses=uses,
            precision=right / max(1, given[sense]),
            recall=right / uses,
            f1=2 * right / (uses + given[sense]),
            answers=dict(sorted(answers.items())),
        )
