"""Ask a person about the most informative uses, and keep each answer in their examples file."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.examples.editor import NewExample
from wsdmeta.formats.examples.saving import EditedExamples
from wsdmeta.inference.scoring import Floats, normalised, unit_vectors
from wsdmeta.lexicography.contexts import Context
from wsdmeta.lexicography.questions import Questions
from wsdmeta.lexicography.sampling import SampledUse, embed_sample, even_sample, uses_in
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.tagging.loop import CorpusLoop

NEIGHBOURS = 20
BLOCK = 1000  # uses that are compared with all the others at once


class Review(Questions):
    """Questions about the uses that would teach most. Every answer is taught and saved at once."""

    def __init__(self, lexicon: Lexicon, loop: CorpusLoop, path: Path, sample: int) -> None:
        if sample < 1:
            raise WsdmetaError(f"cannot look at {sample} uses.", "Ask for 1 or more.")
        how = loop.corpus.how
        super().__init__(lexicon, how, EditedExamples(path, how.for_examples()))
        self._own_files = [x for x in loop.corpus.files if self._file.has_rows_of(x, how)]
        self._uses = _unlabelled_uses(lexicon.snapshot(), loop, sample)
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
        word = words[name]
        (support,) = words.learn([word])
        vectors = np.stack([word.vectors[example] for example in support.examples])
        examples = unit_vectors(vectors, words.model.scoring)
        labels = [str(example.label) for example in support.examples]
        self._priorities[name] = self._unlabelled[name].priorities(examples, labels)


def _unlabelled_uses(
    words: TaughtWords, loop: CorpusLoop, sample: int
) -> dict[str, list[SampledUse]]:
    """A sample of the uses that are not examples already, by word, with no repeats."""
    seen = {_line_key(word.name, taught.example) for word in words for taught in word.examples}
    by_word = defaultdict(list)
    # With this seed, a later review gets another sample once more has been taught.
    for use in even_sample(uses_in(loop.with_uses(words)), sample, seed=len(seen)):
        key = _line_key(use.target.word, use.target.use)
        if key not in seen:
            seen.add(key)
            by_word[use.target.word].append(use)
    return dict(by_word)


def _line_key(word: str, example: Example) -> tuple[str, Context]:
    return word, Context.of(example.text, example.span or (0, 0))


class UnlabelledUses:
    """One word's unlabelled uses, as unit vectors: (uses, width)."""

    def __init__(self, vectors: Floats) -> None:
        self._vectors = vectors.astype(np.float32)
        count = min(NEIGHBOURS, len(vectors))
        blocks = np.split(self._vectors, range(BLOCK, len(vectors), BLOCK))
        cosines = (np.partition(block @ self._vectors.T, -count)[:, -count:] for block in blocks)
        self._density = np.concatenate([nearest.mean(1) for nearest in cosines])

    def priorities(self, examples: Floats, labels: Sequence[str]) -> Floats:
        """Higher for a use between two senses, unlike any example, and like many other uses."""
        senses = np.array(labels)
        known = examples.astype(np.float32)
        means = normalised(np.stack([known[senses == sense].mean(0) for sense in set(labels)]))
        ranked = np.sort(self._vectors @ means.T, 1)
        margin = ranked[:, -1] - ranked[:, -2] if len(means) > 1 else 0
        priorities: Floats = self._density - (self._vectors @ known.T).max(1) - margin
        return priorities
