"""Sort a word's uses into groups, which a person can then name as senses."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wsdmeta.errors import WsdmetaError, quoted, warn, without_warnings
from wsdmeta.example import Example, Span
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.examples.editor import NewExample
from wsdmeta.formats.examples.saving import EditedExamples
from wsdmeta.formats.options import Reading
from wsdmeta.lexicography import clustering
from wsdmeta.lexicography.sampling import Reservoir, embed_sample, uses_in
from wsdmeta.lexicon.examples import RawExample
from wsdmeta.lexicon.resolving import resolve
from wsdmeta.lexicon.sources import Target, predict_each
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.lexicon.word import TaughtWord
from wsdmeta.matching.excerpts import whole_words
from wsdmeta.matching.finder import Finder, word_key
from wsdmeta.progress import Report
from wsdmeta.tagging.loop import CorpusLoop
from wsdmeta.tokens import Token

MOST_GROUPS = 100
TYPICAL_LINES = 5
SHOWN_CONTEXT = 80  # characters on each side of a target
ROWS_TO_TELL_THE_WORD = 500
AGREEING_SHARE = 1 / 3
Sampled = tuple[Example, str | None]
"""A use, and what it looks like."""


@dataclass(frozen=True)
class Group:
    """Uses of a word that are alike.

    Attributes:
        name: stands for the sense until the user names it.
        size: how many of the sampled uses it has.
        lines: its most typical uses, with their targets in [brackets].
        looks_like: what the uses that are flagged `none` look like, if a third of them agree.
    """

    word: str
    name: str
    size: int
    lines: list[str]
    looks_like: str | None = None


def open_starter_file(path: Path, force: bool) -> EditedExamples:
    """Open the examples file to be written, so that a bad name is refused before the work."""
    if path.exists() and not force:
        remedy = "Name a new file, or add --force if you have not named senses in this one."
        raise WsdmetaError("this already exists.", remedy, path)
    return EditedExamples(path, Reading(), fresh=True)


def discover(
    words: TaughtWords,
    loop: CorpusLoop,
    wanted: Sequence[str],
    count: int | None,
    sample: int,
    starter: EditedExamples | None,
) -> list[Group]:
    """Sort a sample of each word's uses into `count` groups, or more the more uses there are.

    Of a taught word, only the uses flagged `none` are grouped. `starter` gets the typical lines.
    If no word is `wanted`, the words are the taught ones, or else that of a concordance.
    """
    if sample < 1 or (count is not None and not 1 <= count <= MOST_GROUPS):
        remedy = f"Ask for 1 to {MOST_GROUPS} groups, of 1 use or more."
        raise WsdmetaError("these numbers will not do.", remedy)
    uses = _sampled_uses(words, loop, wanted, sample)
    groups = []
    examples = []
    for name in sorted(uses):
        for group, typical in _groups(name, uses[name].items, count, words, loop.report):
            groups.append(group)
            examples += [NewExample(name, replace(use, label=group.name)) for use in typical]
    if starter and groups:
        starter.save(examples)
    return groups


def _sampled_uses(
    words: TaughtWords, loop: CorpusLoop, wanted: Sequence[str], sample: int
) -> dict[str, Reservoir[Sampled]]:
    """Each word has a sample of its own, so that a common one does not crowd out a rare one.

    It is of all the uses of a word that is not taught, and of the others that are flagged `none`.
    """
    if not wanted and not words:
        wanted = [_word_of_concordance(loop.corpus, words.language)]
    names = [word.strip() for word in wanted]
    finder = SomeWords(names, words) if names else words
    samples: dict[str, Reservoir[Sampled]] = defaultdict(lambda: Reservoir(sample))
    found = set()

    def to_judge() -> Iterator[Target]:
        for target in (use.target for use in uses_in(loop.with_uses(finder))):
            found.add(word_key(target.word))
            if target.word in words:
                yield replace(target, source=words)
            else:
                samples[target.word].add((target.use, None))

    for target, prediction in predict_each(to_judge(), words.model):
        if prediction.flag == "none":
            samples[target.word].add((target.use, prediction.looks_like))
    for name in names:
        if not found and name not in words:
            remedy = "Check its spelling, and --language."
            raise WsdmetaError(f"{quoted(name)} does not occur here.", remedy)
        if word_key(name) not in found:
            warn(f"{quoted(name)} does not occur here.")
    return samples


class SomeWords(TaughtWords):
    """Finds some words, which need have no examples. A taught phrase still keeps its own uses."""

    def __init__(self, names: Sequence[str], words: TaughtWords) -> None:
        named = {word_key(name): TaughtWord(name) for name in names}
        every = named | {word_key(word.name): word for word in words}
        super().__init__(
            every, words.model, words.language, words.thresholds, words.match_case, words.rival
        )
        self._wanted = set(named)
        spellings = (x for key in named for x in self.spellings(every[key]))
        self._skimmer = Finder(spellings, self.lemmas, skim=True)

    def find(
        self, text: str, tokens: Sequence[Token] | None = None, taken: Set[int] = frozenset()
    ) -> list[Target]:
        if "\n" not in text and not self._skimmer.may_occur_in(text):  # no hyphen can hide one
            return []
        return [x for x in super().find(text, tokens, taken) if word_key(x.word) in self._wanted]

    def at(self, word: str, text: str, span: Span, pos: str = "") -> Target | None:
        return super().at(word, text, span, pos) if word_key(word) in self._wanted else None

    def require(self, word: str) -> None:
        """A row that asks for another word is passed over."""


def _word_of_concordance(corpus: CorpusReader, language: str) -> str:
    """The commonest lemma among the first hits."""
    hits = []
    if not corpus.is_standard_input:  # which cannot be read twice
        with without_warnings():
            for row in itertools.islice(corpus.rows(), ROWS_TO_TELL_THE_WORD):
                if (hit := row.markup.hit) and hit[0] < hit[1]:
                    hits.append(RawExample(row.place, "", text=row.markup.text, span=hit))
    if not hits:
        raise WsdmetaError("it is not clear which word to look at.", "Name it with --word.")
    ((word, _),) = Counter(hit.word for hit in resolve(hits, language, {}).examples).most_common(1)
    return word


def _groups(
    word: str, sampled: list[Sampled], count: int | None, words: TaughtWords, report: Report
) -> Iterator[tuple[Group, list[Example]]]:
    """Each group, largest first, with its typical uses."""
    uses = [use for use, _ in sampled]
    vectors = embed_sample(uses, words.model, report)
    numbers = clustering.group(vectors, count)
    names = _unused_names(word, words)
    for number in range(numbers.max() + 1):
        members = np.flatnonzero(numbers == number)
        typical = [uses[members[i]] for i in clustering.typical(vectors[members], TYPICAL_LINES)]
        looks_like = agreed([sampled[member][1] for member in members])
        lines = list(map(_shown, typical))
        yield Group(word, next(names), len(members), lines, looks_like), typical


def agreed(meanings: list[str | None]) -> str | None:
    commonest = Counter(filter(None, meanings)).most_common(1)
    return next((x for x, count in commonest if count >= AGREEING_SHARE * len(meanings)), None)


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
