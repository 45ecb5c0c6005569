"""The answer for one occurrence."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Span

DOUBTFUL_BELOW = 0.7
NONE_BELOW = 0.5
DECIMALS = 4  # of a confidence or a fit
Flag = Literal["ok", "doubtful", "none"]
DecidedBy = Literal["model", "label", "definition"]
FIRST_FIELDS = ("word", "start", "end", "sense", "runner_up", "confidence", "fit", "flag")
"""Those by which any of our outputs is known."""
OUTPUT_FIELDS = (*FIRST_FIELDS, "decided_by", "looks_like")
WORDNET_FIELDS = (*OUTPUT_FIELDS, "synset", "definition")
CLASS_FIELDS = ("predicted", "runner_up", "confidence", "fit", "flag")
PROBABILITIES = "probabilities"
"""The field that an answer has only if the user asks for it."""
ORIGINAL_SENSE = "original_sense"
"""A table's copy of `sense`, by which we can tell that somebody has corrected that."""
NO_SENSE = "(none)"
"""The label or the answer of a use that has none of the senses."""


@dataclass(frozen=True, slots=True)
class Thresholds:
    """The confidence under which a use is `doubtful`, and the fit under which it is `none`."""

    doubtful_below: float = DOUBTFUL_BELOW
    none_below: float = NONE_BELOW

    def __post_init__(self) -> None:
        for flag, value in (("doubtful", self.doubtful_below), ("none", self.none_below)):
            if not 0 <= value <= 1:
                remedy = "Use a number from 0 (never flag) to 1."
                raise WsdmetaError(f"{value} cannot be the threshold for `{flag}`.", remedy)

    def flag(self, confidence: float, fit: float) -> Flag:
        if fit < self.none_below:
            return "none"
        return "doubtful" if confidence < self.doubtful_below else "ok"


@dataclass(frozen=True, slots=True)
class Prediction:
    """The sense of one occurrence, `text[start:end]`.

    Attributes:
        word: the taught word.
        sense: the best taught sense, or `(none)` if that is the flag.
        runner_up: the next best, or None if there is no other. After `(none)`, the closest.
        confidence: the probability that `sense` is right, given that some taught sense is.
            For `(none)`, it is 1 - `fit`.
        fit: how well the use fits any taught sense, from 0 to 1; comparable between words.
        flag: `none` if the fit is low, else `doubtful` if the confidence is, else `ok`.
        nearest: the most similar example of the best sense, with its target in [brackets].
        synset, definition: WordNet's, if `sense` is one of its sense keys.
        probabilities: of each of the word's senses, highest first.
        decided_by: `label` if the user labelled this very use, `definition` if the text spells
            it out, and otherwise `model`.
        looks_like: for `(none)`, the dictionary's definition or the text's long form that fits.
    """

    word: str
    start: int
    end: int
    sense: str
    runner_up: str | None
    confidence: float
    fit: float
    flag: Flag
    nearest: str
    synset: str | None = None
    definition: str | None = None
    probabilities: dict[str, float] = field(default_factory=dict, compare=False, repr=False)
    decided_by: DecidedBy = "model"
    looks_like: str | None = None

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def closest(self) -> str:
        """The best of the word's senses, whatever the flag."""
        return (self.runner_up or self.sense) if self.flag == "none" else self.sense

    def as_dict(self, *, probabilities: bool = False) -> dict[str, object]:
        """The entry that `annotate` writes under `senses`."""
        names = WORDNET_FIELDS if self.synset else OUTPUT_FIELDS
        return {name: getattr(self, name) for name in answer_fields(names, probabilities)}


def answer_fields(usual: tuple[str, ...], probabilities: bool) -> tuple[str, ...]:
    return (*usual, PROBABILITIES) if probabilities else usual


def rounded(probabilities: Mapping[str, float]) -> dict[str, float]:
    return {name: round(value, DECIMALS) for name, value in probabilities.items()}
