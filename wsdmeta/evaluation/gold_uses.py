"""Score taught words against gold uses. Nothing here trains."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from wsdmeta.datasets.episode_files import is_episodes_file, read_episodes
from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.evaluation.outcomes import Outcome, against_gold, leave_one_out
from wsdmeta.evaluation.scores import Evaluation, summarise, write_mistakes
from wsdmeta.example import Episode
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.lexicon.example_files import read_examples
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.matching.finder import word_key
from wsdmeta.prediction import NO_SENSE
from wsdmeta.progress import Report, silent


def evaluate(
    lexicon: Lexicon, files: CorpusReader, mistakes: Path | None, report: Report
) -> Evaluation:
    """Score on a file of episodes, or on a labelled file."""
    none_below = lexicon.thresholds.none_below
    path = files.name
    if files.paths and is_episodes_file(Path(path)):
        episodes = read_episodes(Path(path))
        outcomes = list(_on_episodes(lexicon, episodes, report))
        total = sum(len(episode.query) for episode in episodes)
        return replace(score(outcomes, total, none_below, path, mistakes), senses=[])
    labelled = lexicon.resolve(read_examples(files))
    gold = [use for use in labelled if not use.is_definition]
    words = lexicon.snapshot()
    if not words:
        outcomes = list(_among_themselves(lexicon, labelled, report))
        gold = list({(word_key(use.word), use.example): use for use in gold}.values())
    else:
        warn_of_overlap(gold, [taught for word in words for taught in word.examples])
        outcomes = list(against_gold(words, gold, report))
    return score(outcomes, len(gold), none_below, path, mistakes)


def score(
    outcomes: Sequence[Outcome], total: int, none_below: float, path: str, mistakes: Path | None
) -> Evaluation:
    """Sum up the outcomes for the gold file at `path`, which has `total` uses."""
    if not any(outcome.is_taught for outcome in outcomes):
        raise WsdmetaError(
            "none of the labelled uses has another example of its word and sense to learn from.",
            "Spell words and senses as the examples do, and give each sense at least two uses.",
            path,
        )
    if mistakes:
        write_mistakes(outcomes, mistakes)
    return summarise(outcomes, total, none_below)


def warn_of_overlap(gold: Sequence[TaughtExample], taught: Collection[TaughtExample]) -> None:
    """Warn of gold uses that were taught, and of gold senses that nearly were."""
    examples = {x.example for x in taught}
    if seen := sum(use.example in examples for use in gold):
        warn(
            f"{seen} of the {len(gold)} labelled uses are also examples, which flatters the score."
        )
    senses = {(word_key(x.word), x.sense) for x in taught}
    spellings = {(word, word_key(sense)): sense for word, sense in senses}
    for use in gold:
        word = word_key(use.word)
        if (word, use.sense) not in senses and (word, word_key(use.sense)) in spellings:
            near = spellings.pop((word, word_key(use.sense)))  # so that it is said once
            warn(f"{use.place}: {quoted(use.sense)} counts as untaught. Is it {quoted(near)}?")


def _among_themselves(
    lexicon: Lexicon, labelled: Sequence[TaughtExample], report: Report
) -> Iterator[Outcome]:
    """Judge each use by all the others. One that is labelled `NO_SENSE` teaches nothing."""
    fresh = lexicon.empty_copy()
    fresh.teach(use for use in labelled if use.sense != NO_SENSE)
    yield from leave_one_out(fresh.snapshot(), report)
    senseless = {(word_key(x.word), x.example): x for x in labelled if x.sense == NO_SENSE}
    yield from against_gold(fresh.snapshot(), senseless.values(), report)


def _on_episodes(
    lexicon: Lexicon, episodes: Sequence[Episode], report: Report
) -> Iterator[Outcome]:
    """Each episode is taught afresh. As in the paper, only the support's senses are scored."""
    for number, episode in enumerate(episodes):
        report("Scoring", number, len(episodes))
        place = f"episode {number + 1}"
        fresh = lexicon.empty_copy()
        fresh.add(TaughtExample(place, str(number), example) for example in episode.support)
        query = [TaughtExample(place, str(number), example) for example in episode.query]
        yield from (x for x in against_gold(fresh.snapshot(), query, silent) if x.is_taught)
