"""One word's uses in a corpus, with their vectors, so that a new label needs nothing encoded."""

import time
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import count, groupby
from random import Random
from typing import Any

import numpy as np

from wsdmeta.acronyms.definitions import bare
from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Example
from wsdmeta.inference.model import Vectors
from wsdmeta.inference.scoring import Queries, Verdicts
from wsdmeta.lexicography.discovery import SomeWords
from wsdmeta.lexicography.groups import Grouping
from wsdmeta.lexicography.page.content import ANSWER_FIELDS, Answers, Line, columns_of
from wsdmeta.lexicography.workbench.texts import FinishedLoop, Texts
from wsdmeta.lexicon.examples import context_of
from wsdmeta.lexicon.sources import Target
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.lexicon.word import TaughtWord
from wsdmeta.matching.capitals import is_in_capitals
from wsdmeta.matching.contexts import Context
from wsdmeta.matching.excerpts import excerpt
from wsdmeta.prediction import DECIMALS, NO_SENSE, Prediction
from wsdmeta.tagging.file_definitions import FileDefinitions
from wsdmeta.tagging.passages import Passage
from wsdmeta.tagging.targets import find_uses

MOST_USES = 100_000
FIRST_LINES = 48  # which are on the screen, and so are encoded first
BLOCK_LINES = 256  # few enough that another word does not wait long behind them
STEP_SECONDS = 0.02
SEARCHES = count(1)


@dataclass(frozen=True, slots=True)
class Use:
    """`passage` is its index in `Texts`. The target has only a label that its own row gives it."""

    passage: int
    target: Target
    is_alone: bool

    @property
    def context(self) -> Context:
        return context_of(self.target.use)

    @property
    def example(self) -> Example:
        """As it is saved, with as much of its text as a model reads."""
        return Example(*excerpt(self.target.text, self.target.span))


@dataclass
class Block:
    """Lines that were encoded together, with their verdicts by the word as it `was_taught`."""

    lines: list[int]
    queries: Queries
    was_taught: TaughtWord | None = None
    verdicts: Verdicts | None = None


class WordUses:
    """A line is an index of `uses`. Threads may find, encode and read at once.

    Attributes:
        search: differs between any two of these, whose lines may differ too.
        rules: what had been taught, of all that decides what is a use, when the search began.
    """

    def __init__(self, name: str, texts: Texts, words: TaughtWords) -> None:
        self.name = name
        self.search = next(SEARCHES)
        self.rules = finding_rules(name, words)
        self.uses: list[Use] = []
        self.blocks: list[Block] = []
        self.is_found = False
        self.failure: WsdmetaError | None = None
        self._texts = texts
        self._finder = SomeWords([name], words)
        self._by_core: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._by_form: dict[str, list[int]] = defaultdict(list)
        self._spelled_out: list[int] = []
        self._row_labels: dict[int, str] = {}
        self._places: dict[int, tuple[Block, int]] = {}
        self._to_encode: list[list[int]] = []
        self._search = self._find()

    @property
    def encoded(self) -> int:
        return len(self._places)

    @property
    def is_encoded(self) -> bool:
        return self.is_found and self.encoded == len(self.uses)

    def find_more(self) -> None:
        """Search a little further, so that the caller can turn to another word in between."""
        deadline = time.monotonic() + STEP_SECONDS
        for _ in self._search:
            if time.monotonic() > deadline:
                return

    def _find(self) -> Iterator[None]:
        word = self._finder[self.name]
        corpus = self._texts.corpus
        shorts = {bare(spelling) for spelling in (word.name, *word.rules.aliases)}
        rows = (copy(x.row) for x in self._texts.passages)  # since they are given definitions
        defined = FileDefinitions(shorts, self._finder.language).added_to(rows, corpus)
        for index, row in enumerate(defined):
            targets = find_uses(row, corpus.how, self._finder).uses
            for target in targets:
                context = Context.of(target.text, target.span)
                if target.label and target.label == word.label_in(context):
                    target = replace(target, label=None)
                self._add(Use(index, target, is_alone=len(targets) == 1), context)
            yield
        # In this order, those that have been encoded so far are an even sample.
        first, rest = list(range(len(self.uses))[:FIRST_LINES]), range(FIRST_LINES, len(self.uses))
        shuffled = Random(0).sample(rest, len(rest))
        later = (
            shuffled[start : start + BLOCK_LINES] for start in range(0, len(rest), BLOCK_LINES)
        )
        self._to_encode = [first, *later]
        self.is_found = True

    def _add(self, use: Use, context: Context) -> None:
        line = len(self.uses)
        if line == MOST_USES:
            cause = f"{quoted(self.name)} has more than the limit of {MOST_USES:,} uses."
            raise WsdmetaError(cause, "Open a sample, as `wsdmeta concordance --sample` makes.")
        target = use.target
        self.uses.append(use)
        self._by_core[context.core].append(line)
        self._by_form[target.use.target].append(line)
        if target.spelled_out:
            self._spelled_out.append(line)
        if target.label:
            self._row_labels[line] = target.label

    def encode_more(self) -> Block:
        """The next block, which `add_block` must be given."""
        lines = self._to_encode[len(self.blocks)]
        examples = [self.uses[line].target.use for line in lines]
        return Block(lines, Queries(examples, self._finder.model.embed(examples)))

    def add_block(self, block: Block) -> None:
        self.blocks.append(block)
        self._places.update((line, (block, row)) for row, line in enumerate(block.lines))

    def use(self, line: int) -> Use:
        if not 0 <= line < len(self.uses):
            raise WsdmetaError(f"{quoted(self.name)} has no line {line}.", "Open the word again.")
        return self.uses[line]

    def vector(self, line: int) -> Vectors | None:
        if line not in self._places:
            return None
        block, row = self._places[line]
        vector: Vectors = block.queries.vectors[row]
        return vector

    def lines(self, first: int, last: int) -> Iterator[Line]:
        grouping = Grouping("file", self._texts.corpus)
        for index, uses in groupby(self.uses[first:last], key=lambda use: use.passage):
            passage = self._texts.passages[index]
            columns = columns_of(passage, grouping)
            yield from (Line.of(passage, use.target.span, columns) for use in uses)

    def lines_like(self, context: Context) -> list[int]:
        """Those that may be the use that has this context."""
        return self._by_core.get(context.core, [])

    def labels(self, word: TaughtWord) -> dict[int, str]:
        """The sense of each line that the user has labelled."""
        lines = (line for core in word.cores for line in self._by_core.get(core, ()))
        labels = {line: word.label_in(self.uses[line].context) for line in lines}
        return {line: label for line, label in labels.items() if label} | self._row_labels

    def answers(self, words: TaughtWords) -> Answers:
        """What `predictions` would give, far sooner: most lines need nothing but the verdict."""
        word = words.or_untaught(self.name)
        labels = self.labels(word)
        table = np.full((len(ANSWER_FIELDS), len(self.uses)), None)
        for line, label in labels.items():
            flag = "none" if label == NO_SENSE else "ok"
            table[:, line] = label, None, 1.0, float(label != NO_SENSE), flag, "label", None
        if word.examples:
            self._judge(words)
            for block in self.blocks:
                assert block.verdicts
                table[:, block.lines] = _plain_answers(block.verdicts, words)
            special = {*labels, *self._spelled_out}
            for form, lines in list(self._by_form.items()):
                special.update(lines if words.may_be_ordinary(self.name, form) else ())
            encoded = list(special & self._places.keys())
            for line, found in zip(encoded, self._predict(encoded, labels, words), strict=True):
                table[:, line] = [getattr(found, name) for name in ANSWER_FIELDS]
        return Answers(*table.tolist())

    def as_loop(self, words: TaughtWords) -> FinishedLoop:
        """The corpus as a command would see it now."""
        if not self.is_encoded:
            raise WsdmetaError("some lines have no sense yet.", "Wait until all are judged.")
        labels = self.labels(words[self.name])
        self._judge(words)
        predictions = self._predict(range(len(self.uses)), labels, words)
        found = []
        judged = []
        for index, own in groupby(enumerate(self.uses), key=lambda pair: pair[1].passage):
            passage = self._texts.passages[index]
            targets = [replace(use.target, label=labels.get(line)) for line, use in own]
            found.append(Passage(passage.row, passage.text, targets))
            judged.append(Passage(passage.row, passage.text, [next(predictions) for _ in targets]))
        return FinishedLoop(self._texts.corpus, found=found, judged=judged)

    def _judge(self, words: TaughtWords) -> None:
        word = words[self.name]
        (support,) = words.learn([word])
        for block in self.blocks:
            if block.was_taught is not word:
                block.verdicts = support.judge_all(block.queries)
                block.was_taught = word

    def _predict(
        self, lines: Sequence[int], labels: dict[int, str], words: TaughtWords
    ) -> Iterator[Prediction]:
        (support,) = words.learn([words[self.name]])
        for line in lines:
            block, row = self._places[line]
            assert block.verdicts
            target = replace(self.uses[line].target, label=labels.get(line))
            yield words.answer(target, block.queries.vectors[row], block.verdicts[row], support)


def _plain_answers(verdicts: Verdicts, words: TaughtWords) -> Any:
    """As `Target.prediction` makes of a verdict that nothing overrules, in `ANSWER_FIELDS`."""
    nothing = np.full(len(verdicts.fit), None)
    names: Any = np.array(verdicts.labels, object)
    best = names[verdicts.order[:, 0]]
    second = names[verdicts.order[:, 1]] if len(verdicts.labels) > 1 else nothing
    confidence = verdicts.probabilities[:, 0].round(DECIMALS)
    fit = verdicts.fit.round(DECIMALS)
    is_none = (fit < words.thresholds.none_below) | (best == NO_SENSE)
    flags = np.where(confidence < words.thresholds.doubtful_below, "doubtful", "ok")
    return np.array(
        [
            np.where(is_none, NO_SENSE, best),
            np.where(is_none & (best != NO_SENSE), best, second),
            np.where(is_none, (1 - fit).round(DECIMALS), confidence),
            fit,
            np.where(is_none, "none", flags),
            np.full(len(fit), "model"),
            np.where(is_none, np.array(verdicts.looks_like, object), nothing),
        ],
        "O",
    )


def finding_rules(name: str, words: TaughtWords) -> Hashable:
    """Another word may be a phrase that holds this one, and its own examples may have capitals."""
    own = words.or_untaught(name)
    others = frozenset((word.name, word.rules) for word in words if word is not own)
    has_case = words.rules_of(own).match_case or any(map(is_in_capitals, (name, *own.all_forms)))
    return others, own.rules, frozenset(own.all_forms if has_case else ())
