"""From a word's counted uses to its shares and tests, with intervals only where they are honest."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.inference.scoring import Floats
from wsdmeta.lexicography.statistics.checked_lines import (
    DRAW_AN_AUDIT,
    are_too_many,
    passed_over,
)
from wsdmeta.lexicography.statistics.comparisons import Clustering, compare
from wsdmeta.lexicography.statistics.intervals import Check, Estimates, estimate
from wsdmeta.lexicography.statistics.results import Comparison, Share
from wsdmeta.lexicography.statistics.significance import Counts
from wsdmeta.lexicography.statistics.word_tally import UNKNOWN, WordTally

FEWEST_CHECKS = 20  # with fewer, a single line would swing a share by many points
MOST_GROWTH = 1.02
"""How much a word's uses may have grown since an audit, as when an alias is added."""
DECIMALS = 6  # so that rounding a figure again for print gives the right digits
NUMBERED = re.compile(r"(\d+)([a-z]|\.\d+)?(?!\w)")


@dataclass(frozen=True)
class Division:
    """What is known of the corpus once it is read.

    Attributes:
        names: of the groups, in order. Without `by` there is one, None.
        words: the running words in each, or None if those give no rates.
        group_of: the index of the group of each `Origin.value`.
        files: the name of each `Origin.file`.
        audit: the name of its file.
    """

    names: Sequence[str | None]
    words: Sequence[int] | None
    group_of: Counts
    files: Sequence[str]
    audit: str = ""


@dataclass(frozen=True)
class Entry:
    """A sense as it is reported: the sum of those `members`, and a part of its `parent`."""

    name: str
    members: list[int]
    parent: str | None = None


class WordShares:
    """One word's figures. `is_checked` says whether they allow for the model's errors."""

    def __init__(self, tally: WordTally, division: Division) -> None:
        self._tally = tally
        self._division = division
        self._uses = tally.uses()
        groups = division.group_of[self._uses.values]
        self._present, self._places = np.unique(groups, return_inverse=True)
        self._senses = tally.senses
        self._entries = list(with_parents(self._senses))
        is_known = self._uses.true != UNKNOWN
        self._known = self._table(self._uses.true, is_known)
        self._unchecked = self._table(self._uses.tagged, ~is_known)
        self._checks = self._audit()
        self.is_checked = bool(self._checks) or bool(is_known.all())

    def _table(self, senses: Counts, which: Counts | slice = slice(None)) -> Floats:
        """The counts of some uses: (groups that have the word, senses)."""
        counts = np.zeros((len(self._present), len(self._senses)))
        np.add.at(counts, (self._places[which], senses[which]), 1)
        return counts

    def _audit(self) -> list[Check]:
        """The lines that show the model's errors. None do, unless they are a random sample."""
        uses = self._uses
        lines = self._tally.lines
        blind = {line: index for line, index in lines.items() if not uses.labelled[index]}
        if self._unchecked.any() and lines:
            self._refuse_if_taught(len(lines) - len(blind))
            if len(lines) < FEWEST_CHECKS or not self._reached_everything():
                return []
        return [
            Check(self._places[index], uses.tagged[index], uses.true[index], line.weight)
            for line, index in blind.items()
        ]

    def _refuse_if_taught(self, taught: int) -> None:
        """A random sample may hold some examples by chance. If it holds more, they were taught."""
        lines = len(self._tally.lines)
        labelled = self._uses.labelled
        if taught and (
            taught == lines or are_too_many(taught, lines, int(labelled.sum()), len(labelled))
        ):
            cause = (
                f"{taught:,} of the {lines:,} lines for {quoted(self._tally.word)} were also "
                "taught, so they cannot show the model's errors."
            )
            remedy = f"Take them out of the examples. Or: {DRAW_AN_AUDIT}"
            raise WsdmetaError(cause, remedy, self._division.audit)

    def _reached_everything(self) -> bool:
        uses = self._uses
        lines = list(self._tally.lines)
        drawable = np.flatnonzero(uses.labelled == 0)
        part = passed_over(uses.true[drawable] != UNKNOWN, self._places[drawable], lines)
        total = len(uses.true)
        word = quoted(self._tally.word)
        if part is not None:
            file = self._division.files[int(np.bincount(uses.files[drawable[part]]).argmax())]
            cause = (
                f"{len(part):,} of the {total:,} uses of {word}, as in {file}, have no checked line"
            )
        elif total > MOST_GROWTH * (then := min(line.drawn_from for line in lines)):
            cause = f"it was drawn from {then:,.0f} uses of {word}, and there are now {total:,}"
        else:
            return True
        warn(
            f"{self._division.audit} is no random sample of this corpus, and corrects nothing: "
            f"{cause}.\n  {DRAW_AN_AUDIT} Give it a new --output."
        )
        return False

    def shares(self) -> Iterator[Share]:
        """Those in the whole corpus, and then in each group that has the word."""
        members = np.zeros((len(self._senses), len(self._entries)))
        for place, entry in enumerate(self._entries):
            members[entry.members, place] = 1
        parts, whole = estimate(self._known, self._unchecked, self._checks, members)
        tagged = self._table(self._uses.tagged) @ members
        yield from self._shares(whole, tagged.sum(0, keepdims=True), [None])
        if self._division.names != [None]:
            yield from self._shares(parts, tagged, range(len(self._present)))

    def _shares(
        self, estimates: Estimates, tagged: Floats, places: Sequence[int | None]
    ) -> Iterator[Share]:
        shares, lows, highs = (
            x.round(DECIMALS) for x in (estimates.shares, *estimates.intervals())
        )
        names = [entry.name for entry in self._entries]
        parents = [names.index(entry.parent or entry.name) for entry in self._entries]
        highs = np.minimum(highs, highs[:, parents])  # a subsense is no commoner than its sum
        checked = np.bincount([check.group for check in self._checks], minlength=len(self._present))
        for row, place in enumerate(places):
            group = None if place is None else self._present[place]
            words = self._words_in(group)
            for column, entry in enumerate(self._entries):
                at = row, column
                uses = float(estimates.uses[at])
                yield Share(
                    word=self._tally.word,
                    sense=entry.name,
                    group=None if group is None else self._division.names[group],
                    uses=int(tagged[at]),
                    share=float(shares[at]),
                    low=float(lows[at]) if self.is_checked else None,
                    high=float(highs[at]) if self.is_checked else None,
                    per_million=round(uses / words * 1e6, DECIMALS) if words else None,
                    checked=int(checked.sum() if place is None else checked[place]),
                    definition=self._tally.definitions.get(entry.name),
                    estimated=round(uses, 2),
                    precision=self._precision(entry) if place is None else None,
                    parent=entry.parent,
                )

    def _words_in(self, group: int | None) -> int | None:
        words = self._division.words
        if words is None:
            return None
        return sum(words) if group is None else words[group]

    def _precision(self, entry: Entry) -> float | None:
        given = [check for check in self._checks if check.predicted in entry.members]
        right = sum(check.weight for check in given if check.true in entry.members)
        return round(right / sum(check.weight for check in given), DECIMALS) if given else None

    def comparisons(self) -> Iterator[Comparison]:
        if not self.is_checked or len(self._present) < 2:
            return
        uses = self._uses
        parts, _ = estimate(self._known, self._unchecked, self._checks)
        senses = np.where(uses.true == UNKNOWN, uses.tagged, uses.true)
        clustering = Clustering.of(self._places, uses.documents, senses, self._known.shape)
        names = [str(self._division.names[group]) for group in self._present]
        yield from compare(self._tally.word, names, parts, clustering)


def with_parents(senses: Sequence[str]) -> Iterator[Entry]:
    """The senses in order, with subsenses such as 3a and 3b gathered under a sum, 3.

    If 3 is a sense too, that sum includes its own uses.
    """
    families: dict[str, list[int]] = defaultdict(list)
    numbers = [NUMBERED.match(sense) for sense in senses]
    parents = {number[1] for number in numbers if number and number[2]}
    for index, number in enumerate(numbers):
        families[number[1] if number and number[1] in parents else senses[index]].append(index)
    for name, members in families.items():
        children = [index for index in members if (number := numbers[index]) and number[2]]
        own = [senses[index] for index in members if index not in children]
        if len(members) == 1 or len(own) > 1:  # such names are no numbering of one entry
            yield from (Entry(senses[index], [index]) for index in members)
        else:
            parent = own[0] if own else name
            yield Entry(parent, members)
            yield from (Entry(senses[index], [index], parent) for index in children)
