"""Choose a label for a whole text, or for a pair of texts."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.example import Example
from wsdmeta.inference.model import Embedding, Model, Vectors, Workers
from wsdmeta.inference.scoring import Verdict, rank
from wsdmeta.inference.sentence_model import SentenceModel
from wsdmeta.inference.support import Support
from wsdmeta.prediction import DECIMALS, Flag, Thresholds, rounded


@dataclass(frozen=True, slots=True)
class Label:
    """The answer for one text.

    Attributes:
        predicted: the best label, whatever the flag.
        confidence: the method's own softmax, which is not calibrated.
        fit: how well the text fits any label, from 0 to 1. Only a sentence encoder gives one, and
            only for single texts.
        flag: `none` if the fit is low, else `doubtful` if the confidence is, else `ok`.
        probabilities: of each label, highest first.
    """

    predicted: str
    runner_up: str
    confidence: float
    fit: float | None = None
    flag: Flag = "ok"
    probabilities: dict[str, float] = field(default_factory=dict, compare=False, repr=False)


def warn_of_like_labels(places: Mapping[Example, str]) -> None:
    """Two labels that differ only in case, spacing, encoding or a full stop may be meant as one."""
    first_places: dict[str, str] = {}
    for example, place in places.items():
        first_places.setdefault(str(example.label), place)
    by_name: dict[str, str] = {}
    for label in first_places:
        name = "".join(unicodedata.normalize("NFKC", label).casefold().split()).removesuffix(".")
        first = by_name.setdefault(name, label)
        if first != label:
            cause = f"{quoted(first)} and {quoted(label)} are nearly the same name"
            warn(f"{first_places[first]} and {first_places[label]}: {cause}, and stay two labels.")


class Labels:
    """Labelled texts or pairs that a model has learned. It never changes.

    A model that adapts encodes every text itself, with its adapted weights. For such a model,
    nothing is embedded here.
    """

    def __init__(self, model: Model, examples: Iterable[Example], thresholds: Thresholds) -> None:
        self.model = model
        self.thresholds = thresholds
        # In an order that does not depend on the file's, so that no sum or tie does.
        self.examples = sorted(examples, key=lambda x: (x.label, x.text, x.second_text))
        self._counts = Counter(str(example.label) for example in self.examples)
        self.names = list(self._counts)
        if len(self.names) < 2:
            raise WsdmetaError("there is nothing to choose between.", "Teach two labels or more.")
        self.of_pairs = self.examples[0].second_text is not None
        self._has_fit = isinstance(model, SentenceModel) and not self.of_pairs
        self._warn_if_cut_short(self.examples)
        self._support = None
        if not model.adapts:
            definitions = [False for _ in self.examples]
            self._support = Support(model, self.examples, model.embed(self.examples), definitions)

    def query(self, example: Example) -> Example:
        """Make an example a single text or a pair, as the labelled ones are."""
        if not self.of_pairs:
            return Example(example.text)
        if example.second_text is None:
            remedy = "Add it, or name its field with --second-column."
            raise WsdmetaError("the examples are pairs, and this has no second text.", remedy)
        return example

    def predict(self, queries: Sequence[Example]) -> list[Label]:
        with self.model.workers() as workers:
            return self.judge(queries, self.start_embedding(queries, workers).result())

    def start_embedding(self, queries: Sequence[Example], workers: Workers) -> Embedding:
        self._warn_if_cut_short(queries)
        return self.model.start_embedding(queries if self._support else [], workers)

    def judge(self, queries: Sequence[Example], vectors: Vectors) -> list[Label]:
        """`vectors` are what `start_embedding` gave for these queries."""
        if not self._support:
            return [self._by_own_logits(self.examples, query) for query in queries]
        labels = []
        for query, vector in zip(queries, vectors, strict=True):
            verdict = self._support.judge(query, vector)
            is_blank = not query.text.strip()
            labels.append(self._by_verdict(replace(verdict, fit=0.0) if is_blank else verdict))
        return labels

    def judge_left_out(self, index: int) -> Label | None:
        """Judge one of `examples` by all the others. None if it is its label's only one."""
        if self._support:
            verdict = self._support.judge_left_out(index)
            return self._by_verdict(verdict) if verdict else None
        example = self.examples[index]
        if self._counts[str(example.label)] == 1:
            return None
        return self._by_own_logits(self.examples[:index] + self.examples[index + 1 :], example)

    def _by_verdict(self, verdict: Verdict) -> Label:
        fit = round(verdict.fit, DECIMALS) if self._has_fit else None
        return self._label(verdict.probabilities, fit)

    def _by_own_logits(self, support: Sequence[Example], query: Example) -> Label:
        logits = self.model.own_logits(support, query)
        assert logits is not None
        return self._label(rank(logits).by_label(self.names), None)

    def _label(self, highest_first: Mapping[str, float], fit: float | None) -> Label:
        probabilities = rounded(highest_first)
        best, runner_up, *_ = probabilities
        confidence = probabilities[best]
        flag = self.thresholds.flag(confidence, 1.0 if fit is None else fit)
        return Label(best, runner_up, confidence, fit, flag, probabilities)

    def _warn_if_cut_short(self, examples: Sequence[Example]) -> None:
        if not isinstance(self.model, SentenceModel) and any(map(self._is_cut_short, examples)):
            warn(
                "some texts are too long for this model, so it reads only their beginnings. "
                "Without --model, every text is read whole."
            )

    def _is_cut_short(self, example: Example) -> bool:
        """If one more word makes no difference to the model's input, it does not reach the end."""
        longer = [replace(example, text=f"{example.text} more")]
        if example.second_text is not None:
            longer.append(replace(example, second_text=f"{example.second_text} more"))
        return self.model.cut(example) in map(self.model.cut, longer)
