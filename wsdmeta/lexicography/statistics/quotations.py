"""Choose sentences that a dictionary or a paper could quote."""

from bisect import insort
from collections.abc import Sequence

import regex

from wsdmeta.lexicography.statistics.collocates import words_in
from wsdmeta.lexicography.statistics.results import Quotation
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.matching.boundaries import FUNCTION_WORDS
from wsdmeta.matching.contexts import Context, stable

QUOTATIONS_A_SENSE = 3
LEAST_SURENESS = 0.75  # a wrong quotation does more harm than a missing one
CANDIDATES = 50  # kept for each sense
LENGTHS = range(6, 41)  # in words
BEST_LENGTHS = range(10, 26)
MOST_OVERLAP = 0.3  # the share of the shorter sentence's content words that another may have
BLEMISH = 0.8  # what each one leaves of a sentence's score
WHOLE_SENTENCE = regex.compile(r"""[\p{Pi}"'„¿¡]*[\p{Lu}\p{Lo}].*\p{STerm}[\p{Pi}\p{Pf}"']*""")
NOT_PROSE = regex.compile(r"://|www\.|[<>{}|\\*_=@#]|\.\.\.|…")
ASIDE = regex.compile(r"[\d()\[\]]")
PAIRS = (("(", ")"), ("[", "]"), ("“", "”"), ("«", "»"))
# A sentence that starts so leans on the one before it.
LEANING = regex.compile(
    r"(?:This|That|These|Those|Such|And|But|So|Thus|However|Then|Also|There(?:fore|after)|Hence"
    r"|Moreover|Furthermore|Similarly|Instead|As a result|For example|In (?:addition|contrast)"
    r"|(?:First|Second|Third|Fourth|Finally)(?=,))\b"
)


class Candidates:
    """The most quotable sentences so far for one sense, leaving out those that were `taught`."""

    def __init__(self, taught: Sequence[TaughtExample]) -> None:
        self._taught_texts = [stable(x.example.text) for x in taught]
        self._taught_uses = [x.context for x in taught]
        self._best: list[tuple[float, Quotation]] = []

    def add(self, quotation: Quotation, sureness: float) -> None:
        """`sureness` says how sure the model is of its sense, from 0 to 1."""
        sentence = quotation.sentence
        is_outdone = len(self._best) == CANDIDATES and sureness <= self._best[-1][0]
        if sureness < LEAST_SURENESS or is_outdone or not _is_quotable(sentence):
            return
        if any(sentence == other.sentence for _, other in self._best):
            return
        if not self._was_taught(quotation):
            score = sureness * BLEMISH ** _blemishes(sentence)
            insort(self._best, (score, quotation), key=lambda pair: -pair[0])
            del self._best[CANDIDATES:]

    def _was_taught(self, quotation: Quotation) -> bool:
        """A sentence may have been taught for another use in it, or as part of a paragraph."""
        own = stable(quotation.sentence)
        if any(own in text or text in own for text in self._taught_texts):
            return True
        context = Context.of(quotation.sentence, (quotation.start, quotation.end))
        return any(map(context.shared_with, self._taught_uses))

    def chosen(self) -> list[Quotation]:
        """The best that are unlike each other. A file that was quoted already is a blemish."""
        chosen: list[Quotation] = []
        left = self._best

        def score(candidate: tuple[float, Quotation]) -> float:
            own_score, quotation = candidate
            return own_score * BLEMISH ** sum(quotation.file == other.file for other in chosen)

        while left and len(chosen) < QUOTATIONS_A_SENSE:
            _, best = max(left, key=score)
            chosen.append(best)
            left = [pair for pair in left if pair[1] is not best and not _alike(pair[1], best)]
        return chosen


def _is_quotable(sentence: str) -> bool:
    if not WHOLE_SENTENCE.fullmatch(sentence) or NOT_PROSE.search(sentence):
        return False
    is_closed = all(sentence.count(opens) == sentence.count(closes) for opens, closes in PAIRS)
    return is_closed and sentence.count('"') % 2 == 0 and len(words_in(sentence)) in LENGTHS


def _blemishes(sentence: str) -> int:
    too_long_or_short = len(words_in(sentence)) not in BEST_LENGTHS
    return sum([too_long_or_short, bool(ASIDE.search(sentence)), bool(LEANING.match(sentence))])


def _alike(first: Quotation, second: Quotation) -> bool:
    own = _content_words(first)
    other = _content_words(second)
    return len(own & other) > MOST_OVERLAP * min(len(own), len(other))


def _content_words(quotation: Quotation) -> set[str]:
    sentence = quotation.sentence
    around = f"{sentence[: quotation.start]} {sentence[quotation.end :]}"
    return set(words_in(around)) - FUNCTION_WORDS
