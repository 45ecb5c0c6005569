"""The episodes that a recipe trains and validates on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from wsdmeta.datasets import glue
from wsdmeta.datasets.contrasts import ContrastSampler, PseudowordSampler, frequent_senses
from wsdmeta.datasets.episode_files import read_episodes
from wsdmeta.datasets.episodes import PaperSampler, resampled_episodes, word_episodes
from wsdmeta.datasets.leopard import training_pool
from wsdmeta.datasets.noad import read_noad
from wsdmeta.datasets.splits import Split, random_split
from wsdmeta.datasets.tagged_sentences import Sentence, uses_by_word
from wsdmeta.datasets.tasks import Task, TaskSampler, task_episodes
from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Episode
from wsdmeta.formats.corpus import read_corpus
from wsdmeta.formats.examples.labelled_texts import FOR_LABELLED_TEXTS, read_labelled
from wsdmeta.training.corpora import TrainingCorpora
from wsdmeta.training.labelled_corpus import corpus_split
from wsdmeta.training.recipe import DataSettings, Recipe

# Validating on word senses: the size of a support, and how many episodes a word gives.
VALIDATION_SIZE = 8
VALIDATION_DRAWS = 10
CORPUS_VALIDATION_EPISODES = 400
# Classification tasks, where the recipe does not say.
TASK_SUPPORT_SIZE = 80
TASK_VALIDATION_EPISODES = 5
# Validating on a classification task: the examples of each label in the support and the query.
VALIDATION_SHOTS = 4
VALIDATION_QUERIES = 50


@dataclass(frozen=True)
class Curriculum:
    """What a run trains and validates on.

    Attributes:
        sample: draws an episode, given the step's generator and the episode's number in the run.
        labels: all that training may meet; empty if they are made up during the run.
    """

    sample: Callable[[Random, int], Episode]
    validation: list[Episode]
    labels: Sequence[str] = ()

    def sample_step(self, rng: Random, step: int, count: int) -> list[Episode]:
        """The `count` episodes of one step."""
        return [self.sample(rng, step * count + n) for n in range(count)]


def load_curriculum(recipe: Recipe, sources: TrainingCorpora) -> Curriculum:
    data = sources.data
    settings = recipe.data
    if settings.tasks:
        return _task_curriculum(settings, data)
    if settings.episodes:
        train = read_episodes(Path(settings.episodes, "train.jsonl"))
        return Curriculum(
            lambda rng, _: rng.choice(train),
            read_episodes(Path(settings.episodes, "validation.jsonl")),
            sorted({str(example.label) for episode in train for example in episode.support}),
        )
    if settings.corpus:
        return _corpus_curriculum(recipe)
    if settings.support_size:
        return paper_curriculum(recipe, paper_split(settings, list(read_noad(data))))
    return mixed_curriculum(settings, sources)


def _corpus_curriculum(recipe: Recipe) -> Curriculum:
    """One-word episodes, or the paper's if the recipe gives a support size."""
    settings = recipe.data
    assert settings.corpus
    split, one_sense, definitions = corpus_split(settings)
    if settings.support_size:
        return paper_curriculum(recipe, split)
    shape = settings.senses, settings.shots
    words = ContrastSampler(split.train, *shape, definitions)
    # Alone, a few hundred words' own contrasts are soon learned by heart.
    pool = split.train | one_sense
    can_mix = len(frequent_senses(pool, settings.shots)) > settings.senses
    pseudowords = PseudowordSampler(pool, *shape, definitions) if can_mix else words
    share = settings.corpus.pseudoword_share

    def sample(rng: Random, _: int) -> Episode:
        return pseudowords(rng) if rng.random() < share else words(rng)

    validate = ContrastSampler(split.validation, *shape, definitions)
    rng = Random(0)
    count = settings.validation_episodes or CORPUS_VALIDATION_EPISODES
    return Curriculum(sample, [validate(rng) for _ in range(count)])


def paper_split(settings: DataSettings, sentences: Iterable[Sentence]) -> Split:
    uses = uses_by_word(sentences, repeats=settings.overlap)
    return random_split(uses, Random(settings.split_seed))


def paper_episodes(settings: DataSettings, split: Split, part: str) -> list[Episode]:
    """The "validation" or "test" episodes, just as `wsdmeta episodes` writes them."""
    size = settings.support_size or 0
    episodes = word_episodes(getattr(split, part), size, Random(f"{settings.split_seed}/{part}"))
    if not episodes:
        cause = f"no {part} word has enough sentences for a support of {size}."
        raise WsdmetaError(cause, "Use a smaller support size, or a larger corpus.")
    return episodes


def paper_curriculum(recipe: Recipe, split: Split) -> Curriculum:
    """Epochs over a fixed list of episodes, each of which is drawn when it is needed."""
    settings = recipe.data
    sampler = PaperSampler(split.train, settings.support_size or 0, overlap=settings.overlap)
    return Curriculum(
        lambda _, number: sampler(Random(f"{recipe.seed}/{number % settings.train_episodes}")),
        evenly_spaced(paper_episodes(settings, split, "validation"), settings.validation_episodes),
        sampler.labels,
    )


def evenly_spaced(episodes: list[Episode], most: int | None) -> list[Episode]:
    """At most `most` episodes, taken at even steps, since they are in alphabetical order."""
    count = min(most or len(episodes), len(episodes))
    return [episodes[n * len(episodes) // count] for n in range(count)]


def _task_curriculum(settings: DataSettings, data: Path | None) -> Curriculum:
    """Any classification tasks: GLUE's by name, and tables by path."""
    tasks = (_training_task(name, data) for name in settings.tasks)
    sampler = TaskSampler(
        tasks,
        settings.support_size or TASK_SUPPORT_SIZE,
        settings.query_size,
        settings.label_pairs,
        settings.examples_a_label,
    )
    name = settings.validation_task
    held_out = read_task(name) if Path(name).suffix else training_pool(data, name)
    count = settings.validation_episodes or TASK_VALIDATION_EPISODES
    validation = task_episodes(held_out, count, VALIDATION_SHOTS, VALIDATION_QUERIES, Random(0))
    return Curriculum(lambda rng, _: sampler(rng), validation, sampler.labels)


def read_task(path: str) -> Task:
    """A user's labelled table as a task, named after its file."""
    labelled = read_labelled(read_corpus(path, {}, FOR_LABELLED_TEXTS))
    return Task(Path(path).name, [example for example, _ in labelled])


def _training_task(name: str, data: Path | None) -> Task:
    if Path(name).suffix:
        return read_task(name)
    if name not in glue.COLUMNS:
        remedy = f"Use {', '.join(glue.COLUMNS)}, or the path of a labelled table."
        raise WsdmetaError(f"there is no training task {quoted(name)}.", remedy)
    return glue.read_glue(name, data)


def mixed_curriculum(settings: DataSettings, sources: TrainingCorpora) -> Curriculum:
    """What the shipped models train on: episodes from several sources, drawn by their weights."""
    words = sources.noad.validation
    validation = resampled_episodes(words, VALIDATION_SIZE, VALIDATION_DRAWS, Random(0))
    if not validation:
        raise WsdmetaError(
            "the corpus has too few uses of the validation lemmas.",
            "Use the whole of semcor-noad, or give the recipe a folder of `episodes`.",
        )
    samplers = [sources.sampler(source, settings) for source in settings.sources]
    weights = list(settings.sources.values())

    def sample(rng: Random, _number: int) -> Episode:
        (chosen,) = rng.choices(samplers, weights)
        return chosen(rng)

    return Curriculum(sample, validation)
