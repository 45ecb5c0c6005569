"""Sort a word's uses into groups, which a person can then name as senses."""

import itertools
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted, warn
from wsdmeta.example import Example
from wsdmeta.formats.examples.editor import Answer
from wsdmeta.formats.examples.saving import AnswerFile
from wsdmeta.formats.reading import Corpus, Reading
from wsdmeta.lexicography import clustering
from wsdmeta.lexicography.excerpts import whole_words
from wsdmeta.lexicography.sampling import Reservoir, embed_sample, uses_in
from wsdmeta.lexicon.examples import RawExample
from wsdmeta.lexicon.finder import word_key
from wsdmeta.lexicon.resolving import resolve
from wsdmeta.lexicon.sources import Target, predict
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.lexicon.word import TaughtWord
from wsdmeta.progress import Report

MOST_GROUPS = 100
TYPICAL_LINES = 5
SHOWN_CONTEXT = 200  # characters on each side of a target
BATCH_USES = 512
ROWS_TO_TELL_THE_WORD = 500


@dataclass(frozen=True)
class Group:
    """Uses of a word that are alike.

    Attributes:
        name: stands for the sense until the user names it.
        size: how many of the sampled uses it has.
        lines: its most typical uses, with their targets in [brackets].
    """

    word: str
    name: str
    size: int
    lines: list[str]


def open_starter_file(path: Path, force: bool) -> AnswerFile:
    """Open the examples file to be written, so that a bad name is refused before the work."""
    if path.exists() and not force:
        remedy = "Name a new file, or add --force if you have not named senses in this one."
        raise WsdmetaError("this already exists.", remedy, path)
    return AnswerFile(path, Reading(), fresh=True)


def discover(
    words: TaughtWords,
    corpus: Corpus,
    wanted: Sequence[str],
    count: int | None,
    sample: int,
    starter: AnswerFile | None,
    report: Report,
) -> list[Group]:
    """Sort a sample of each word's uses into `count` groups, or as many as fit best.

    Of a taught word, only the uses flagged `none` are grouped. `starter` gets the typical lines.
    If no word is `wanted`, the words are the taught ones, or else that of a concordance.
    """
    if sample < 1 or (count is not None and not 1 <= count <= MOST_GROUPS):
        remedy = f"Ask for 1 to {MOST_GROUPS} groups, of 1 use or more."
        raise WsdmetaError("these numbers will not do.", remedy)
    uses = _sampled_uses(words, corpus, wanted, sample, report)
    groups = []
    examples = []
    for name in sorted(uses):
        for group, typical in _groups(name, uses[name].items, count, words, report):
            groups.append(group)
            examples += [Answer(name, replace(use, label=group.name)) for use in typical]
    if starter and groups:
        starter.save(examples)
    return groups


def _sampled_uses(
    words: TaughtWords, corpus: Corpus, wanted: Sequence[str], sample: int, report: Report
) -> dict[str, Reservoir[Example]]:
    """Each word has a sample of its own, so that a common one does not crowd out a rare one."""
    if not wanted and not words:
        wanted = [_word_of_concordance(corpus, words.language)]
    names = [word.strip() for word in wanted]
    finder = _SomeWords.of(names, words) if names else words
    targets = (use.target for use in uses_in(corpus, finder, report))
    samples: dict[str, Reservoir[Example]] = defaultdict(lambda: Reservoir(sample))
    found = set()
    while batch := list(itertools.islice(targets, BATCH_USES)):
        found |= {word_key(target.word) for target in batch}
        for target in _fitting_no_sense(batch, words):
            samples[target.word].add(target.use)
    for name in names:
        if not found and name not in words:
            raise WsdmetaError(
                f"{quoted(name)} does not occur here.", "Check --word and --language."
            )
        if word_key(name) not in found:
            warn(f"{quoted(name)} does not occur here.")
    return samples


def _fitting_no_sense(targets: Sequence[Target], words: TaughtWords) -> Iterator[Target]:
    """All the uses of a word that is not taught, and the others that are flagged `none`."""
    yield from (target for target in targets if target.word not in words)
    taught = [replace(target, source=words) for target in targets if target.word in words]
    for target, found in zip(taught, predict(taught, words.model), strict=True):
        if found.flag == "none":
            yield target


class _SomeWords(TaughtWords):
    """Finds some words, which need have no examples."""

    @classmethod
    def of(cls, names: Sequence[str], words: TaughtWords) -> "_SomeWords":
        only = {word_key(x): words[x] if x in words else TaughtWord(x) for x in names}
        return cls(only, words.model, words.language, words.thresholds, words.match_case)

    def require(self, word: str) -> None:
        """A row that asks for another word is passed over."""


def _word_of_concordance(corpus: Corpus, language: str) -> str:
    """The commonest lemma among the first hits."""
    hits = []
    if corpus.files != ["-"]:  # standard input cannot be read twice
        quiet = warnings.catch_warnings(action="ignore", category=WsdmetaWarning)
        with quiet, corpus.open() as opened:
            for row in itertools.islice(opened.document.rows, ROWS_TO_TELL_THE_WORD):
                if row.hit and row.hit[0] < row.hit[1]:
                    hits.append(RawExample(row.place, "", text=row.passage, span=row.hit))
    if not hits:
        raise WsdmetaError("it is not clear which word to look at.", "Name it with --word.")
    ((word, _),) = Counter(hit.word for hit in resolve(hits, language, {}).examples).most_common(1)
    return word


def _groups(
    word: str, uses: list[Example], count: int | None, words: TaughtWords, report: Report
) -> Iterator[tuple[Group, list[Example]]]:
    """Each group, largest first, with its typical uses."""
    vectors = embed_sample(uses, words.model, report)
    numbers = clustering.group(vectors, count)
    names = _unused_names(word, words)
    for number in range(numbers.max() + 1):
        members = np.flatnonzero(numbers == number)
        typical = [uses[members[i]] for i in clustering.typical(vectors[members], TYPICAL_LINES)]
        yield Group(word, next(names), len(members), list(map(_shown, typical))), typical


def _shown(use: Example) -> str:
    start, end = use.span or (0, 0)
    first, last = whole_words(use.text, (start, end), SHOWN_CONTEXT)
    before = "... " if first > 0 else ""
    after = " ..." if last < len(use.text) else ""
    return f"{before}{use.text[first:start]}[{use.text[start:end]}]{use.text[end:last]}{after}"


def _unused_names(word: str, words: TaughtWords) -> Iterator[str]:
    if word not in words:
        return (f"group-{number}" for number in itertools.count(1))
    names = (f"new-{number}" for number in itertools.count(1))
    return (name for name in names if name not in words[word].senses)
