"""What a review and an audit share: a person is asked about one use after another."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from wsdmeta.arguments import checked
from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.examples.editor import NewExample
from wsdmeta.formats.examples.saving import EditedExamples
from wsdmeta.formats.options import Reading
from wsdmeta.lexicography.sampling import SampledUse
from wsdmeta.lexicography.surroundings import surroundings
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.sources import predict_each
from wsdmeta.prediction import Prediction


@dataclass(frozen=True)
class Question:
    """A use to label. `prediction` counts in `text`, and `senses` are in the order of teaching."""

    text: str
    place: str
    prediction: Prediction
    senses: list[str]


class Questions(ABC):
    """A round of questions about a corpus that is read as `how` says. Each answer is saved."""

    def __init__(self, lexicon: Lexicon, how: Reading, file: EditedExamples) -> None:
        self._lexicon = lexicon
        self._how = how
        self._file = file
        self._done: dict[SampledUse, NewExample | None] = {}  # None if it was skipped
        self._undone: SampledUse | None = None

    @property
    def labelled(self) -> int:
        """How many of this round's answers stand."""
        return len(self._answers())

    def question(self) -> Question | None:
        """The use to ask about now, or None if none is left."""
        use = self._undone or self._next()
        if not use:
            return None
        words = self._lexicon.snapshot()
        ((_, prediction),) = predict_each([replace(use.target, source=words)], words.model)
        senses = self._senses(use.target.word)
        return Question(use.target.text, str(use.citation), prediction, senses)

    def surroundings(self) -> tuple[str, str]:
        """The text that comes before the present question's, and the text after it."""
        return surroundings(self._present(), self._how)

    @checked
    def answer(self, sense: str) -> None:
        """Give the present question a sense, which may be a new one."""
        use = self._present()
        if not sense.strip():
            raise WsdmetaError("a sense needs a name.", "Give one, or skip this use.")
        example = replace(use.target.use, label=" ".join(sense.split()))
        answer = NewExample(
            use.target.word, example, self._own_line(use), more=self._more_cells(use)
        )
        self._file.save([*self._answers(), answer])
        self._learn(answer)
        self._done[use] = answer
        self._undone = None

    def skip(self) -> None:
        """Leave the present question unanswered."""
        self._done[self._present()] = None
        self._undone = None

    def undo(self) -> bool:
        """Take back the last answer or skip, and ask that again. False if there is none."""
        if not self._done:
            return False
        last = next(reversed(self._done))
        if answer := self._done[last]:
            self._file.save(self._answers()[:-1])
            self._unlearn(answer)
        del self._done[last]
        self._undone = last
        return True

    def _answers(self) -> list[NewExample]:
        return [answer for answer in self._done.values() if answer]

    def _present(self) -> SampledUse:
        use = self._undone or self._next()
        if not use:
            raise WsdmetaError("no use is left to ask about.")
        return use

    @abstractmethod
    def _next(self) -> SampledUse | None:
        """The use to ask about, of those that are not done."""

    def _senses(self, word: str) -> list[str]:
        """Those to choose from."""
        return self._lexicon.snapshot()[word].senses

    def _own_line(self, use: SampledUse) -> int | None:
        """The line of the file's own row for this use, if the answer is to go there."""
        return None

    def _more_cells(self, use: SampledUse) -> dict[str, float]:
        """What to save beside the answer for this use."""
        return {}

    def _learn(self, answer: NewExample) -> None:
        return

    def _unlearn(self, answer: NewExample) -> None:
        return
