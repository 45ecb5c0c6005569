"""A user's own labelled file, as uses and definitions to train on."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from wsdmeta.datasets.episode_files import is_episodes_file, read_episodes
from wsdmeta.datasets.splits import Split, ambiguous, random_split
from wsdmeta.datasets.tagged_sentences import Sentence, Tag, Uses, uses_by_word
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Span
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.options import FOR_EXAMPLES, Reading, ReadingOptions
from wsdmeta.lexicon.example_files import read_examples
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.lexicon.resolving import resolve
from wsdmeta.matching.finder import word_key
from wsdmeta.prediction import NO_SENSE
from wsdmeta.training.recipe import DataSettings

FEWEST_WORDS = 4
"""With fewer, a part of the split would be empty."""


@dataclass(frozen=True)
class LabelledCorpus:
    sentences: list[Sentence]
    definitions: Uses


def read_labelled_corpus(path: str, how: Reading, language: str) -> LabelledCorpus:
    """Any file that `evaluate` reads. A use that is labelled twice keeps its first sense."""
    if is_episodes_file(Path(path)):
        labelled = list(_in_episodes(path))
    else:
        labelled = resolve(read_examples(CorpusReader([path], how)), language, {}).examples
    definitions: Uses = defaultdict(list)
    tags: dict[str, dict[Span, Tag]] = defaultdict(dict)
    for taught in labelled:
        word = word_key(taught.word)
        if taught.is_definition:
            definitions[word].append(taught.example)
        elif taught.sense != NO_SENSE:
            tags[taught.example.text].setdefault(taught.span, Tag(word, taught.span, taught.sense))
    sentences = [Sentence(text, tuple(own.values())) for text, own in tags.items()]
    return LabelledCorpus(sentences, dict(definitions))


def _in_episodes(path: str) -> Iterator[TaughtExample]:
    for episode in read_episodes(Path(path)):
        for example in episode.support + episode.query:
            word, _, sense = str(example.label).partition("/")
            if sense and word in episode.name.split("+"):  # a training episode has several words
                yield TaughtExample(path, word, replace(example, label=sense))
            else:
                yield TaughtExample(path, episode.name, example)


def split_words(uses: Uses, seed: int, path: str) -> Split:
    """As `random_split`, or an error if the corpus at `path` has too few words for that."""
    count = len(ambiguous(uses))
    if count < FEWEST_WORDS:
        raise WsdmetaError(
            f"training needs {FEWEST_WORDS} words that have uses of several senses, "
            f"and this has {count}.",
            "Add words, ideally dozens. To tag just these words, teach from the file instead.",
            path,
        )
    return random_split(uses, Random(seed))


class CorpusSplit(NamedTuple):
    """`split` has the words with several senses, and `one_sense` the others."""

    split: Split
    one_sense: Uses
    definitions: Uses


def corpus_split(settings: DataSettings) -> CorpusSplit:
    """A recipe's corpus, with its words split as `wsdmeta episodes` splits them."""
    corpus = settings.corpus
    assert corpus
    options = ReadingOptions(encoding=corpus.encoding, sheet=corpus.sheet, columns=corpus.columns)
    how = Reading.of(options, FOR_EXAMPLES)
    labelled = read_labelled_corpus(corpus.file, how, corpus.language)
    uses = _named_by_word(uses_by_word(labelled.sentences, repeats=settings.overlap))
    split = split_words(uses, settings.split_seed, corpus.file)
    in_split = {*split.train, *split.validation, *split.test}
    one_sense = {word: examples for word, examples in uses.items() if word not in in_split}
    if corpus.train_on_test_words:
        split = Split(split.train | split.test, split.validation, {})
    return CorpusSplit(split, one_sense, _named_by_word(labelled.definitions))


def _named_by_word(uses: Uses) -> Uses:
    """Put each word before its senses, since two words' senses may have one name."""
    return {
        word: [replace(example, label=f"{word}/{example.label}") for example in examples]
        for word, examples in uses.items()
    }
