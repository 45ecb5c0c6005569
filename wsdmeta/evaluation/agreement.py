"""How far two people agree on the senses of the same uses."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from wsdmeta.arguments import checked
from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.formats.corpus import CorpusReader, FileOrFrame, read_corpus
from wsdmeta.formats.examples.editor import NewExample
from wsdmeta.formats.options import FOR_EXAMPLES, ReadingOptions
from wsdmeta.formats.results import FlatRow
from wsdmeta.formats.streams.opening import extension
from wsdmeta.formats.writing import write_flat_rows
from wsdmeta.lexicon.example_files import read_examples
from wsdmeta.lexicon.examples import TaughtExample, distinct_lines
from wsdmeta.lexicon.resolving import resolve
from wsdmeta.matching.contexts import KnownUses
from wsdmeta.matching.finder import word_key
from wsdmeta.system.files import AnyPath

COLUMNS = ("word", "sense", "first_sense", "second_sense", "text")
DECIMALS = 6
Pair = tuple[TaughtExample, TaughtExample]


@dataclass(frozen=True)
class WordAgreement:
    """The figures for one word.

    Attributes:
        uses: those that are labelled in both files.
        agreement: the share of those that have the same sense in both.
        kappa: Cohen's, which discounts agreement by chance. None if only one sense was ever given.
    """

    word: str
    uses: int
    agreement: float
    kappa: float | None


@dataclass(frozen=True)
class Agreement:
    """What `agree` finds. `only_first` and `only_second` count uses that the other lacks."""

    words: list[WordAgreement]
    disagreements: int
    only_first: int
    only_second: int


@checked
def agree(
    first: FileOrFrame,
    second: FileOrFrame,
    output: AnyPath | None = None,
    *,
    language: str = "en",
    force: bool = False,
    **reading: Unpack[ReadingOptions],
) -> Agreement:
    """Compare two labelled files, in any form that examples take. No model is opened.

    Args:
        output: for the disagreements, with a blank `sense` to fill in. It can then be taught.
        force: replace `output` even if it has labels.
    """
    readers = [read_corpus(source, reading, FOR_EXAMPLES) for source in (first, second)]
    if output is not None:
        if extension(Path(output)) == ".txt":
            remedy = "End its name in .csv, .tsv, .xlsx or .jsonl."
            raise WsdmetaError("a text file has no room for two senses.", remedy, Path(output))
        readers[0].protected(readers[1].files, force=force).check(output)
    mine, yours = (_uses(reader, language) for reader in readers)
    pairs = list(_paired(mine, yours))
    if not pairs:
        cause = f"no use is labelled in both {readers[0].name} and {readers[1].name}."
        raise WsdmetaError(cause, "Give two people copies of the same lines to label.")
    by_word = defaultdict(list)
    for pair in pairs:
        by_word[word_key(pair[0].word)].append(pair)
    disputed = [(one, other) for one, other in pairs if one.sense != other.sense]
    _warn_of_spellings(disputed)
    if output is not None:
        write_flat_rows(map(_row, disputed), COLUMNS, Path(output), None)
    words = [_figures(by_word[word]) for word in sorted(by_word)]
    return Agreement(words, len(disputed), len(mine) - len(pairs), len(yours) - len(pairs))


def _uses(files: CorpusReader, language: str) -> list[TaughtExample]:
    """A line that is repeated counts once."""
    examples = resolve(read_examples(files), language, {}).examples
    return distinct_lines(examples, lambda use: use.context)


def _paired(mine: Sequence[TaughtExample], yours: Sequence[TaughtExample]) -> Iterator[Pair]:
    known = KnownUses[TaughtExample]()
    for use in yours:
        known.add(use.context, use)
    taken = set()
    for use in mine:
        others = known.get(use.context)
        if other := next((other for other in others if other not in taken), None):
            taken.add(other)
            yield use, other


def _warn_of_spellings(disputed: Sequence[Pair]) -> None:
    spellings = {(one.sense, other.sense) for one, other in disputed}
    for one, other in sorted(spellings):
        if word_key(one) == word_key(other):
            warn(f"{quoted(one)} and {quoted(other)} count as two senses.")


def _figures(pairs: Sequence[Pair]) -> WordAgreement:
    observed = sum(one.sense == other.sense for one, other in pairs) / len(pairs)
    mine, yours = (Counter(use.sense for use in side) for side in zip(*pairs, strict=True))
    by_chance = sum(mine[sense] * yours[sense] for sense in mine) / len(pairs) ** 2
    kappa = round((observed - by_chance) / (1 - by_chance), DECIMALS) if by_chance < 1 else None
    return WordAgreement(pairs[0][0].word, len(pairs), round(observed, DECIMALS), kappa)


def _row(pair: Pair) -> FlatRow:
    one, other = pair
    marked = NewExample(one.word, one.example).marked
    return dict(zip(COLUMNS, (one.word, "", one.sense, other.sense, marked), strict=True))
