"""Read an audit, find its lines in the corpus, and see that they are a random sample of that."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import comb, inf

import numpy as np

from wsdmeta.errors import WsdmetaError, errors_at, quoted, warn, without_warnings
from wsdmeta.example import Span
from wsdmeta.formats.corpus import CorpusReader
from wsdmeta.formats.examples.saving import DRAWN_FROM, WEIGHT
from wsdmeta.formats.rows import Row
from wsdmeta.lexicography.statistics.significance import Counts
from wsdmeta.lexicon.examples import TaughtExample, distinct_lines
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.matching.contexts import Context, KnownUses
from wsdmeta.matching.finder import word_key
from wsdmeta.prediction import NO_SENSE

DRAW_AN_AUDIT = "Draw a random sample of this corpus with `wsdmeta review --audit 100`."
UNLIKELY = 0.002
"""An audit is not believed if a random sample would look like it less often than this."""


@dataclass(frozen=True, slots=True, eq=False)
class CheckedLine:
    """One answer in an audit.

    Attributes:
        weight: the inverse of its chance of being drawn, where the mean chance is 1.
        drawn_from: how many uses its word had then, if the audit says.
    """

    place: str
    sense: str
    weight: float = 1.0
    drawn_from: float = inf


class CheckedLines:
    """An audit's lines, of which one that is repeated counts once. `draws` are by place."""

    def __init__(
        self,
        path: str,
        lines: Sequence[TaughtExample],
        words: TaughtWords,
        draws: Mapping[str, tuple[float, float]],
    ) -> None:
        self.path = path
        self._known: dict[str, KnownUses[CheckedLine]] = defaultdict(KnownUses)
        self._unseen: dict[CheckedLine, None] = {}
        lines = [line for line in lines if not line.is_definition]
        distinct = distinct_lines(lines, lambda line: (word_key(line.word), line.context))
        for line in distinct:
            checked = CheckedLine(line.place, line.sense, *draws.get(line.place, ()))
            self._known[word_key(line.word)].add(line.context, checked)
            self._unseen[checked] = None
        self._count = len(distinct)
        _warn_of_new_senses(lines, words)

    def find(self, word: str, text: str, span: Span) -> CheckedLine | None:
        """The line for this use, if there is one."""
        lines = self._known[word_key(word)].get(Context.of(text, span))
        for line in lines:
            self._unseen.pop(line, None)
        return lines[0] if lines else None

    def require_found(self) -> None:
        """Once the corpus is read. Lines that it lacks get a warning."""
        if len(self._unseen) == self._count:
            raise WsdmetaError("none of these lines is in the corpus.", DRAW_AN_AUDIT, self.path)
        if self._unseen:
            first, *others = self._unseen
            more = f", nor are {len(others):,} more" if others else ""
            warn(f"{first.place}: this line is not in the corpus{more}, so it is left out.")


def read_draws(files: CorpusReader) -> dict[str, tuple[float, float]]:
    """The weight of each row that says how it was drawn, and the number of uses, by its place."""
    draws = {}
    with without_warnings():  # these files have been read as examples already
        for row in files.rows():
            if row.name(DRAWN_FROM):
                with errors_at(row.place):
                    draws[row.place] = _positive(row, WEIGHT), _positive(row, DRAWN_FROM)
    return draws


def _positive(row: Row, column: str) -> float:
    written = row.name(column) or ""
    try:
        number = float(written.replace(",", "."))
    except ValueError:
        number = 0
    if not 0 < number < inf:
        raise WsdmetaError(f"{column} is {quoted(written)}.", "Put back the number that was there.")
    return number


def _warn_of_new_senses(lines: Sequence[TaughtExample], words: TaughtWords) -> None:
    """Such a sense is counted, but it may be a slip of the keys."""
    new: dict[tuple[str, str], str] = {}
    for line in lines:
        if line.word in words and line.sense not in (NO_SENSE, *words[line.word].senses):
            new.setdefault((line.word, line.sense), line.place)
    for (word, sense), place in new.items():
        cause = f"{quoted(sense)} is not a taught sense of {quoted(word)}"
        warn(f"{place}: {cause}, so its share rests on the audit alone.")


def are_too_many(taught: int, lines: int, labelled: int, uses: int) -> bool:
    """Whether random `lines` of the `uses` would hardly hold so many of the `labelled` ones."""
    ways = sum(
        comb(labelled, n) * comb(uses - labelled, lines - n) for n in range(taught, lines + 1)
    )
    return ways / comb(uses, lines) < UNLIKELY


def passed_over(is_checked: Counts, groups: Counts, lines: Sequence[CheckedLine]) -> Counts | None:
    """The uses of a stretch or a group that has no checked line, although it is too large for that.

    Args:
        is_checked, groups: for each use that the audit could have drawn, in the corpus's order.
    """
    bounds = np.flatnonzero(np.concatenate([[1], is_checked, [1]]))
    widest = np.diff(bounds).argmax()
    sizes = np.bincount(groups) * (np.bincount(groups, is_checked) == 0)
    part = np.arange(bounds[widest], bounds[widest + 1] - 1)
    if sizes.max() >= len(part):
        part = np.flatnonzero(groups == sizes.argmax())
    # At worst, every use in it had the least chance of any.
    chance = len(part) / len(groups) / max(1, *(line.weight for line in lines))
    places = len(lines) + len(sizes)
    return part if places * (1 - chance) ** len(lines) < UNLIKELY else None
