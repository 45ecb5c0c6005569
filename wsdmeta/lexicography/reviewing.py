"""Ask a person about the most informative uses, and keep each answer in their examples file."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wsdmeta.arguments import checked
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.examples.editor import Answer
from wsdmeta.formats.examples.saving import AnswerFile
from wsdmeta.formats.reading import Corpus
from wsdmeta.inference.scoring import Floats, unit_vectors
from wsdmeta.lexicography.contexts import Context
from wsdmeta.lexicography.sampling import Use, embed_sample, even_sample, uses_in
from wsdmeta.lexicography.selection import UnlabelledUses
from wsdmeta.lexicography.surroundings import surroundings
from wsdmeta.lexicon.example_files import examples_beside
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.sources import predict
from wsdmeta.lexicon.taught_words import TaughtWords
from wsdmeta.prediction import Prediction
from wsdmeta.progress import Report

UseId = tuple[str, int]
"""A word, and an index into its uses."""


@dataclass(frozen=True)
class Question:
    """A use to label. `prediction` counts in `text`, and `senses` are in the order of teaching."""

    text: str
    place: str
    prediction: Prediction
    senses: list[str]


class Review:
    """A round of questions about a corpus. Every answer is taught and saved at once."""

    def __init__(
        self, lexicon: Lexicon, corpus: Corpus, path: Path, sample: int, report: Report
    ) -> None:
        if sample < 1:
            raise WsdmetaError(f"cannot look at {sample} uses.", "Ask for 1 or more.")
        self._lexicon = lexicon
        self._how = corpus.how
        self._file = AnswerFile(path, examples_beside(corpus))
        self._own_files = [x for x in corpus.files if self._file.has_rows_of(x, corpus.how)]
        self._uses = _unlabelled_uses(lexicon.snapshot(), corpus, sample, report)
        self._unlabelled = {
            word: UnlabelledUses(embed_sample([x.target.use for x in uses], lexicon.model, report))
            for word, uses in self._uses.items()
        }
        self._priorities: dict[str, Floats] = {}
        for word in self._uses:
            self._prioritise(word)
        self._done: dict[UseId, Answer | None] = {}  # None if it was skipped
        self._undone: UseId | None = None

    @property
    def labelled(self) -> int:
        """How many answers stand."""
        return len(self._answers())

    def question(self) -> Question | None:
        """The use to ask about now, or None if none is left."""
        use_id = self._next()
        if not use_id:
            return None
        word, index = use_id
        use = self._uses[word][index]
        words = self._lexicon.snapshot()
        (prediction,) = predict([replace(use.target, source=words)], words.model)
        return Question(use.target.text, use.place, prediction, words[word].senses)

    def surroundings(self) -> tuple[str, str]:
        """The text that comes before the present question's, and the text after it."""
        word, index = self._present()
        return surroundings(self._uses[word][index], self._how)

    @checked
    def answer(self, sense: str) -> None:
        """Give the present question a sense, which may be a new one."""
        word, index = self._present()
        use = self._uses[word][index]
        path = self._file.path
        in_own_row = use.can_label_row and use.file in self._own_files
        example = replace(use.target.use, label=sense_name(sense))
        answer = Answer(word, example, use.line if in_own_row else None)
        self._file.save([*self._answers(), answer])
        self._lexicon.teach([TaughtExample(str(path), word, example)])
        self._prioritise(word)
        self._done[word, index] = answer
        self._undone = None

    def skip(self) -> None:
        self._done[self._present()] = None
        self._undone = None

    def undo(self) -> bool:
        """Take back the last answer or skip, and ask that again. False if there is none."""
        if not self._done:
            return False
        last = next(reversed(self._done))
        if answer := self._done[last]:
            self._file.save(self._answers()[:-1])
            self._lexicon.remove_example(answer.word, answer.example)
            self._prioritise(answer.word)
        del self._done[last]
        self._undone = last
        return True

    def _answers(self) -> list[Answer]:
        return [answer for answer in self._done.values() if answer]

    def _prioritise(self, name: str) -> None:
        """Rank a word's uses against its examples as they are now."""
        words = self._lexicon.snapshot()
        word = words[name]
        (support,) = words.learn([word])
        vectors = np.stack([word.vectors[example] for example in support.examples])
        examples = unit_vectors(vectors, words.model.scoring)
        labels = [str(example.label) for example in support.examples]
        self._priorities[name] = self._unlabelled[name].priorities(examples, labels)

    def _next(self) -> UseId | None:
        """The use that was just undone, or else the one with the highest priority."""
        if self._undone:
            return self._undone
        best = None
        highest = -np.inf
        for word, priorities in self._priorities.items():
            left = priorities.copy()
            left[[index for own, index in self._done if own == word]] = -np.inf
            if left.max() > highest:
                highest = left.max()
                best = word, int(left.argmax())
        return best

    def _present(self) -> UseId:
        use_id = self._next()
        if not use_id:
            raise WsdmetaError("no use is left to review.")
        return use_id


def sense_name(typed: str) -> str:
    if not typed.strip():
        raise WsdmetaError("a sense needs a name.", "Give one, or skip this use.")
    return " ".join(typed.split())


def _unlabelled_uses(
    words: TaughtWords, corpus: Corpus, sample: int, report: Report
) -> dict[str, list[Use]]:
    """A sample of the uses that are not examples already, by word, with no repeats."""
    seen = {_line_key(word.name, taught.example) for word in words for taught in word.examples}
    by_word = defaultdict(list)
    # With this seed, a later review gets another sample once more has been taught.
    for use in even_sample(uses_in(corpus, words, report), sample, seed=len(seen)):
        key = _line_key(use.target.word, use.target.use)
        if key not in seen:
            seen.add(key)
            by_word[use.target.word].append(use)
    return dict(by_word)


def _line_key(word: str, example: Example) -> tuple[str, Context]:
    return word, Context.of(example.text, example.span or (0, 0))
