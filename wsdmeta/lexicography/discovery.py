"""Sort a word's uses into groups, which a person can then name as senses."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import numpy as np

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted
from wsdmeta.example import Example, Span
from wsdmeta.formats.answers import Answer, AnswerFile
from wsdmeta.formats.reading import Corpus, Reading
from wsdmeta.lexicography import clustering
from wsdmeta.lexicon.finder import Finder, word_key
from wsdmeta.lexicon.lessons import Draft, marked, resolve
from wsdmeta.lexicon.lexicon import Lexicon, Target
from wsdmeta.lexicon.targets import Reservoir, Use, uses_in
from wsdmeta.progress import Report

TYPICAL_LINES, BATCH = 5, 512


@dataclass(frozen=True)
class Group:
    """Attributes:
    name: stands for the sense until the user names it.
    size: how many of the sampled uses it has.
    lines: its most typical uses, with their targets in [brackets].
    """

    word: str
    name: str
    size: int
    lines: list[str]
    _examples: list[Example] = field(repr=False)


class _Untaught:
    """Finds some words, of which nothing else is known."""

    def __init__(self, words: Sequence[str], lexicon: Lexicon) -> None:
        self._finder, self._words = Finder(words, lexicon.lemmas), {word_key(w): w for w in words}

    def find(self, text: str, tokens: object = None) -> list[Target]:
        return [Target(found.word, text, found.span) for found in self._finder.find(text)]

    def at(self, word: str, text: str, span: Span, pos: str | None = None) -> list[Target]:
        name = self._words.get(word_key(word))
        return [Target(name, text, span)] if name else []


def discover(
    lexicon: Lexicon,
    corpus: Corpus,
    word: str | None,
    count: int | None,
    sample: int,
    report: Report,
) -> list[Group]:
    """Of a taught word, only the uses flagged `none` are grouped."""
    if sample < 1 or (count is not None and not 1 <= count <= 100):
        raise WsdmetaError(
            "these numbers will not do.", "Ask for 1 to 100 groups, of 1 use or more."
        )
    if taught := word_key(word) in lexicon.entries if word else bool(lexicon.entries):
        uses = uses_in(corpus, lexicon, report)
        uses = _strangers((u for u in uses if not word or u.word == lexicon.name(word)), lexicon)
    else:
        word = word.strip() if word else _word_of_hits(corpus, lexicon)
        uses = uses_in(corpus, _Untaught([word], lexicon), report)
    by_word = defaultdict(list)
    for use in Reservoir[Use](sample).extend(uses).items:
        by_word[use.word].append(use.example)
    if not by_word and not taught:
        raise WsdmetaError(
            f"{quoted(str(word))} does not occur here.", "Check --word and --language."
        )
    return [g for w in sorted(by_word) for g in _groups(w, by_word[w], count, lexicon, report)]


def _strangers(uses: Iterator[Use], lexicon: Lexicon) -> Iterator[Use]:
    while batch := list(islice(uses, BATCH)):
        answers = lexicon.judge([use.target for use in batch])
        yield from (use for use, found in zip(batch, answers, strict=True) if found.flag == "none")


def _word_of_hits(corpus: Corpus, lexicon: Lexicon) -> str:
    """A concordance shows its own word."""
    drafts = []
    if corpus.files != ["-"]:  # standard input cannot be read twice
        with warnings.catch_warnings(action="ignore", category=WsdmetaWarning), corpus.open() as o:
            rows = (r for r in islice(o.document.rows, 500) if r.hit and r.hit[0] < r.hit[1])
            drafts = [Draft(row.place, "", text=row.passage, span=row.hit) for row in rows]
    words = [lesson.word for lesson in resolve(drafts, lexicon.lemmas)]
    if not words:
        raise WsdmetaError("it is not clear which word to look at.", "Name it with --word.")
    return Counter(words).most_common(1)[0][0]


def _groups(
    word: str, examples: list[Example], count: int | None, lexicon: Lexicon, report: Report
) -> Iterator[Group]:
    vectors = lexicon.unit_vectors(examples, report)
    groups, entry = clustering.group(vectors, count), lexicon.entries.get(word_key(word))
    taken = {example.label for example in entry.taught} if entry else set()
    names = (n for i in range(1, 1000) if (n := f"{'new' if entry else 'group'}-{i}") not in taken)
    for number, name in zip(range(groups.max() + 1), names, strict=False):
        members = np.flatnonzero(groups == number)
        typical = [
            examples[members[i]] for i in clustering.typical(vectors[members], TYPICAL_LINES)
        ]
        yield Group(word, name, len(members), list(map(marked, typical)), typical)


def starter_file(path: Path, force: bool) -> AnswerFile:
    """Opened before the work, so that a bad name is said at once."""
    if path.exists() and not force:
        remedy = "Name a new file, or add --force if you have not named senses in this one."
        raise WsdmetaError("this already exists.", remedy, path)
    return AnswerFile(path, Reading(), fresh=True)


def starter_examples(groups: Iterable[Group]) -> list[Answer]:
    return [Answer(g.word, replace(x, label=g.name)) for g in groups for x in g._examples]
