"""Ask a person about the most informative uses, and keep each answer in their examples file."""

import os
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.answers import Answer, AnswerFile
from wsdmeta.formats.reading import Corpus
from wsdmeta.inference.scoring import Floats, unit_vectors
from wsdmeta.lexicography.informing import Pool
from wsdmeta.lexicon.example_files import examples_reading
from wsdmeta.lexicon.lessons import Lesson
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.targets import Reservoir, Use, uses_in
from wsdmeta.prediction import Prediction
from wsdmeta.progress import Report

COMPARED_WORDS = 30
Place = tuple[str, int]
"""A word, and an index into its uses."""


@dataclass(frozen=True)
class Question:
    """`prediction` counts in `text`, and `senses` are in the order in which they were taught."""

    text: str
    place: str
    prediction: Prediction
    senses: list[str]


def _key(word: str, example: Example) -> tuple[str, ...]:
    """The same after saving, which may change spaces, or put an apostrophe before a formula."""
    start = example.span[0] if example.span else 0
    left, right = example.text[:start].lstrip("'").split(), example.text[start:].split()
    return word, " ".join(left[-COMPARED_WORDS:]), " ".join(right[:COMPARED_WORDS])


class Review:
    """Every answer is taught and saved at once. `labelled` counts those that stand."""

    def __init__(
        self, lexicon: Lexicon, corpus: Corpus, path: Path, sample: int, report: Report
    ) -> None:
        self._lexicon, how = lexicon, corpus.how
        if sample < 1:
            raise WsdmetaError(f"cannot look at {sample} uses.", "Ask for 1 or more.")
        self._file = AnswerFile(path, examples_reading(how.encoding, how.text_column))
        self._uses = self._unlabelled(corpus, sample, report)
        self._pools = {
            word: Pool(lexicon.unit_vectors([use.example for use in uses], report))
            for word, uses in self._uses.items()
        }
        self._worth = {word: self._rank(word) for word in self._uses}
        self._done: dict[Place, Answer | None] = {}
        self._undone: Place | None = None

    def _unlabelled(self, corpus: Corpus, sample: int, report: Report) -> dict[str, list[Use]]:
        """Lines that are alike for a long way on each side count as one."""
        lexicon, by_word = self._lexicon, defaultdict(list)
        seen = {_key(e.word, x) for e in lexicon.entries.values() for x in e.taught}
        # As more is taught, later sittings get other samples.
        for use in Reservoir[Use](sample, len(seen)).extend(uses_in(corpus, lexicon, report)).items:
            if (key := _key(use.word, use.example)) not in seen:
                seen.add(key)
                by_word[use.word].append(use)
        return dict(by_word)

    def _rank(self, word: str) -> Floats:
        self._lexicon.learn([entry := self._lexicon.entry(word)])
        vectors = np.stack([entry.vectors[example] for example in entry.support])
        examples = unit_vectors(vectors, self._lexicon.model.scoring)
        return self._pools[word].worth(examples, [lesson.sense for lesson in entry.lessons])

    @property
    def labelled(self) -> int:
        return len(self._answers())

    def _answers(self) -> list[Answer]:
        return [answer for answer in self._done.values() if answer]

    def _next(self) -> Place | None:
        best: tuple[float, Place | None] = -np.inf, self._undone
        for word, worth in self._worth.items() if not self._undone else ():
            left = worth.copy()
            left[[index for own, index in self._done if own == word]] = -np.inf
            if left.max() > best[0]:
                best = left.max(), (word, int(left.argmax()))
        return best[1]

    def question(self) -> Question | None:
        """The use to ask about now, or None if none is left."""
        if not (place := self._next()):
            return None
        use = self._uses[place[0]][place[1]]
        senses = dict.fromkeys(x.sense for x in self._lexicon.entry(use.word).taught.values())
        (prediction,) = self._lexicon.judge([use.target])
        return Question(use.example.text, f"{use.file}, line {use.line}", prediction, list(senses))

    def answer(self, sense: str) -> None:
        """Give the present question a sense, which may be a new one."""
        place, sense = self._asked(), " ".join(sense.split())
        if not sense:
            raise WsdmetaError("a sense needs a name.", "Give one, or skip this use.")
        use, file = self._uses[place[0]][place[1]], self._file
        own_row = use.alone and file.path.exists() and os.path.samefile(use.file, file.path)
        answer = Answer(use.word, replace(use.example, label=sense), use.line if own_row else None)
        file.save([*self._answers(), answer])
        self._lexicon.add([Lesson(str(file.path), use.word, answer.example)])
        self._done[place], self._undone, self._worth[use.word] = answer, None, self._rank(use.word)

    def skip(self) -> None:
        self._done[self._asked()], self._undone = None, None

    def undo(self) -> bool:
        """Take back the last answer or skip, and ask that again. False if there is none."""
        if not self._done:
            return False
        place = next(reversed(self._done))
        if answer := self._done[place]:
            self._file.save(self._answers()[:-1])
            self._lexicon.take_back(answer.word, answer.example)
            self._worth[answer.word] = self._rank(answer.word)
        del self._done[place]
        self._undone = place
        return True

    def _asked(self) -> Place:
        if not (place := self._next()):
            raise WsdmetaError("no use is left to review.")
        return place
