"""Ask a person for the senses of a random sample of uses, by which `stats` corrects its shares."""

from collections import Counter, defaultdict
from dataclasses import replace
from heapq import heappush, heappushpop
from pathlib import Path
from random import Random

from wsdmeta.arguments import checked
from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.examples.editor import Answer
from wsdmeta.formats.examples.saving import AnswerFile
from wsdmeta.formats.reading import Corpus
from wsdmeta.lexicography import NO_SENSE
from wsdmeta.lexicography.contexts import Context
from wsdmeta.lexicography.reviewing import Question, sense_name
from wsdmeta.lexicography.sampling import Use, uses_in
from wsdmeta.lexicography.surroundings import surroundings
from wsdmeta.lexicon.example_files import examples_beside, examples_in_file
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.lexicon.finder import word_key
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.sources import predict
from wsdmeta.progress import Report
from wsdmeta.tagging.tagger import Tagger


class Audit:
    """A round of questions, as in `Review`. Each answer is saved at once, and none is taught.

    Each word's uses come in random order, so an audit that stops early is still a random sample.
    """

    def __init__(
        self, lexicon: Lexicon, corpus: Corpus, path: Path, size: int, report: Report
    ) -> None:
        if size < 1:
            raise WsdmetaError(f"cannot check {size} uses.", "Ask for 1 or more, such as 100.")
        how = replace(examples_beside(corpus), sheets=())
        self._words = lexicon.snapshot()
        self._file = AnswerFile(path, how)
        self._earlier = lexicon.resolve(examples_in_file(str(path), how) if path.exists() else [])
        self._how = corpus.how
        sample = _sample(corpus, Tagger(lexicon, nested=False), size, path.name, report)
        self._uses = _unchecked(sample, self._earlier)
        self._done: list[Answer | None] = []  # None if it was skipped

    @property
    def labelled(self) -> int:
        """How many of this round's answers stand."""
        return len(self._answers())

    @property
    def remaining(self) -> int:
        """How many questions are left, with the present one."""
        return len(self._uses) - len(self._done)

    def question(self) -> Question | None:
        """The use to ask about now, or None if none is left."""
        if not self.remaining:
            return None
        use = self._present()
        (prediction,) = predict([use.target], self._words.model)
        return Question(use.target.text, use.place, prediction, self._senses(use.target.word))

    def surroundings(self) -> tuple[str, str]:
        """The text that comes before the present question's, and the text after it."""
        return surroundings(self._present(), self._how)

    @checked
    def answer(self, sense: str) -> None:
        """Give the present question a sense, which may be a new one."""
        target = self._present().target
        answer = Answer(target.word, replace(target.use, label=sense_name(sense)))
        self._file.save([*self._answers(), answer])
        self._done.append(answer)

    def skip(self) -> None:
        self._present()
        self._done.append(None)

    def undo(self) -> bool:
        """Take back the last answer or skip, and ask that again. False if there is none."""
        if not self._done:
            return False
        if self._done[-1]:
            self._file.save(self._answers()[:-1])
        self._done.pop()
        return True

    def _answers(self) -> list[Answer]:
        return [answer for answer in self._done if answer]

    def _senses(self, word: str) -> list[str]:
        """Those that were taught, and then any that the user has named."""
        earlier = [x.sense for x in self._earlier if word_key(x.word) == word_key(word)]
        named = [str(x.example.label) for x in self._answers() if x.word == word]
        senses = dict.fromkeys([*self._words[word].senses, *earlier, *named])
        return [sense for sense in senses if sense != NO_SENSE]

    def _present(self) -> Use:
        if not self.remaining:
            raise WsdmetaError("no use is left to check.")
        return self._uses[len(self._done)]


def _sample(corpus: Corpus, words: Tagger, size: int, seed: str, report: Report) -> list[Use]:
    """`size` uses of each word: those that draw the highest lots.

    With one seed the lots are always the same, so a later or larger audit extends the sample.
    """
    lots: dict[str, Random] = defaultdict(lambda: Random(seed))
    highest: dict[str, list[tuple[float, int, Use]]] = defaultdict(list)
    for number, use in enumerate(uses_in(corpus, words, report)):
        heap = highest[use.target.word]
        entry = lots[use.target.word].random(), number, use
        if len(heap) < size:
            heappush(heap, entry)
        else:
            heappushpop(heap, entry)
    return [use for word in sorted(highest) for *_, use in sorted(highest[word], reverse=True)]


def _unchecked(sample: list[Use], earlier: list[TaughtExample]) -> list[Use]:
    """A line that the corpus repeats may be drawn twice, and must then be checked twice."""
    checked = Counter((word_key(x.word), Context.of(x.example.text, x.span)) for x in earlier)
    unchecked = []
    for use in sample:
        key = word_key(use.target.word), Context.of(use.target.text, use.target.span)
        checked[key] -= 1
        if checked[key] < 0:
            unchecked.append(use)
    return unchecked
