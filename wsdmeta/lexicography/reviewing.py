"""Ask a person about the most informative uses, and keep each answer in their examples file."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import tee
from pathlib import Path
from typing import get_args

import numpy as np

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.examples.editor import NewExample
from wsdmeta.formats.examples.saving import EditedExamples
from wsdmeta.inference.scoring import Floats, normalised, unit_vectors
from wsdmeta.lexicography.groups import Grouping
from wsdmeta.lexicography.questions import Questions
from wsdmeta.lexicography.sampling import SampledUse, embed_sample, even_sample, uses_in
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.sources import Target, predict_each
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.lexicon.word import TaughtWord
from wsdmeta.matching.contexts import Context
from wsdmeta.prediction import NO_SENSE, Flag, Prediction
from wsdmeta.tagging.loop import CorpusLoop
from wsdmeta.tagging.passages import Passage

NEIGHBOURS = 20
BLOCK = 1000  # uses that are compared with all the others at once


@dataclass(frozen=True)
class Aim:
    """Which uses to ask about. `Disambiguator.review` describes these."""

    sense: str | None = None
    flag: str | None = None
    by: str | None = None
    group: str | None = None

    def check(self, words: TaughtWords) -> None:
        senses = dict.fromkeys([*(sense for word in words for sense in word.senses), NO_SENSE])
        if self.sense and self.sense not in senses:
            remedy = f"Give --sense one of: {quoted(', '.join(senses), 300)}."
            raise WsdmetaError(f"the sense {quoted(self.sense)} has not been taught.", remedy)
        if self.flag and self.flag not in get_args(Flag):
            raise WsdmetaError(
                f"there is no flag {quoted(self.flag)}.", "Use ok, doubtful or none."
            )
        if (self.by is None) != (self.group is None):
            remedy = "Give --by a column, such as decade, and --group one of its values."
            raise WsdmetaError("a group needs both.", remedy)

    def is_at(self, found: Prediction) -> bool:
        return self.sense in (None, found.sense) and self.flag in (None, found.flag)


class Review(Questions):
    """Questions about the uses that would teach most. Every answer is taught and saved at once."""

    def __init__(
        self, lexicon: Lexicon, loop: CorpusLoop, path: Path, sample: int, aim: Aim
    ) -> None:
        if sample < 1:
            raise WsdmetaError(f"cannot look at {sample} uses.", "Ask for 1 or more.")
        aim.check(lexicon.snapshot())
        how = loop.corpus.how
        super().__init__(lexicon, how, EditedExamples(path, how.for_examples()))
        self._own_files = [x for x in loop.corpus.files if self._file.has_rows_of(x, how)]
        self._uses = _unlabelled_uses(lexicon.snapshot(), loop, sample, aim)
        self._unlabelled: dict[str, UnlabelledUses] = {}
        self._priorities: dict[str, Floats] = {}
        for word, uses in self._uses.items():
            vectors = embed_sample([x.target.use for x in uses], lexicon.model, loop.report)
            self._unlabelled[word] = UnlabelledUses(vectors)
            self._prioritise(word)

    def _next(self) -> SampledUse | None:
        best = None
        highest = -np.inf
        for word, uses in self._uses.items():
            left = np.where([use in self._done for use in uses], -np.inf, self._priorities[word])
            if left.max() > highest:
                highest = left.max()
                best = uses[int(left.argmax())]
        return best

    def _own_line(self, use: SampledUse) -> int | None:
        return use.line if use.can_label_row and use.file in self._own_files else None

    def _learn(self, answer: NewExample) -> None:
        self._lexicon.teach([TaughtExample(str(self._file.path), answer.word, answer.example)])
        self._prioritise(answer.word)

    def _unlearn(self, answer: NewExample) -> None:
        self._lexicon.remove_example(answer.word, answer.example)
        self._prioritise(answer.word)

    def _prioritise(self, name: str) -> None:
        """Rank a word's uses against its examples as they are now."""
        words = self._lexicon.snapshot()
        self._priorities[name] = self._unlabelled[name].priorities_by(words[name], words)


def _unlabelled_uses(
    words: TaughtWords, loop: CorpusLoop, sample: int, aim: Aim
) -> dict[str, list[SampledUse]]:
    """A sample of the uses that are aimed at and have no label, by word, with no repeats."""
    uses: Iterator[SampledUse]
    uses = (use for use in uses_in(_passages(words, loop, aim)) if not use.target.label)
    if aim.sense or aim.flag:
        uses, copies = tee(uses)
        judged = predict_each((use.target for use in copies), words.model)
        uses = (use for use, (_, found) in zip(uses, judged, strict=True) if aim.is_at(found))
    # With this seed, a later review gets another sample once more has been taught.
    seed = sum(len(word.examples) for word in words)
    by_word: dict[str, dict[Context, SampledUse]] = defaultdict(dict)
    for use in even_sample(uses, sample, seed):
        by_word[use.target.word].setdefault(Context.of(use.target.text, use.target.span), use)
    return {word: list(own.values()) for word, own in by_word.items()}


def _passages(words: TaughtWords, loop: CorpusLoop, aim: Aim) -> Iterator[Passage[Target]]:
    if aim.group is None:
        yield from loop.with_uses(words)
        return
    grouping = Grouping(str(aim.by), loop.corpus)
    values = set()
    for passage in loop.with_uses(words):
        value = grouping.value_of(passage)
        values.add(value)
        if aim.group in (value, os.path.basename(value)):
            yield passage
    grouping.require_column()
    if aim.group not in {*values, *map(os.path.basename, values)}:
        remedy = f"Give --group one of: {quoted(', '.join(sorted(values)), 300)}."
        raise WsdmetaError(f"there is no {aim.by} {quoted(aim.group)}.", remedy)


class UnlabelledUses:
    """One word's unlabelled uses, as unit vectors: (uses, width)."""

    def __init__(self, vectors: Floats) -> None:
        self._vectors = vectors.astype(np.float32)
        count = min(NEIGHBOURS, len(vectors))
        blocks = np.split(self._vectors, range(BLOCK, len(vectors), BLOCK))
        cosines = (np.partition(block @ self._vectors.T, -count)[:, -count:] for block in blocks)
        self._density = np.concatenate([nearest.mean(1) for nearest in cosines])

    def priorities_by(self, word: TaughtWord, words: TaughtWords) -> Floats:
        """The `priorities` that the word's examples leave them."""
        words.learn([word])
        vectors = np.stack([word.vectors[taught.example] for taught in word.examples])
        examples = unit_vectors(vectors, words.model.scoring)
        return self.priorities(examples, [taught.sense for taught in word.examples])

    def priorities(self, examples: Floats, labels: Sequence[str]) -> Floats:
        """Higher for a use between two senses, unlike any example, and like many other uses."""
        senses = np.array(labels)
        known = examples.astype(np.float32)
        means = normalised(np.stack([known[senses == sense].mean(0) for sense in set(labels)]))
        ranked = np.sort(self._vectors @ means.T, 1)
        margin = ranked[:, -1] - ranked[:, -2] if len(means) > 1 else 0
        priorities: Floats = self._density - (self._vectors @ known.T).max(1) - margin
        return priorities
