"""Choose a label for a whole text, or for a pair of texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.inference.model import Embedding, Model, Vectors, Workers
from wsdmeta.inference.scoring import rank
from wsdmeta.inference.support import Support
from wsdmeta.prediction import DECIMALS


@dataclass(frozen=True, slots=True)
class Label:
    """The answer for one text. `confidence` is the method's own softmax, and is not calibrated."""

    predicted: str
    runner_up: str
    confidence: float


class Labels:
    """Labelled texts or pairs that a model has learned. It never changes.

    A model that adapts encodes every text itself, with its adapted weights. For such a model,
    nothing is embedded here.
    """

    def __init__(self, model: Model, examples: Iterable[Example]) -> None:
        self.model = model
        # In an order that does not depend on the file's, so that no sum or tie does.
        self._examples = sorted(examples, key=lambda x: (x.label, x.text, x.second_text))
        self._names = list(dict.fromkeys(str(example.label) for example in self._examples))
        if len(self._names) < 2:
            raise WsdmetaError("there is nothing to choose between.", "Teach two labels or more.")
        self.of_pairs = self._examples[0].second_text is not None
        self._support = None
        if not model.adapts:
            definitions = [False for _ in self._examples]
            self._support = Support(model, self._examples, model.embed(self._examples), definitions)

    def query(self, example: Example) -> Example:
        """Make an example a single text or a pair, as the labelled ones are."""
        if not self.of_pairs:
            return Example(example.text)
        if example.second_text is None:
            remedy = "Add it, or name its field with --second-column."
            raise WsdmetaError("the examples are pairs, and this has no second text.", remedy)
        return example

    def predict(self, example: Example) -> Label:
        queries = [self.query(example)]
        return self.judge(queries, self.start_embedding(queries, map).result())[0]

    def start_embedding(self, queries: Sequence[Example], workers: Workers) -> Embedding:
        return self.model.start_embedding(queries if self._support else [], workers)

    def judge(self, queries: Sequence[Example], vectors: Vectors) -> list[Label]:
        """`vectors` are what `start_embedding` gave for these queries."""
        if not self._support:
            return [self._by_own_logits(query) for query in queries]
        verdicts = map(self._support.judge, queries, vectors)
        return [Label(v.sense, str(v.runner_up), round(v.confidence, DECIMALS)) for v in verdicts]

    def _by_own_logits(self, query: Example) -> Label:
        logits = self.model.own_logits(self._examples, query)
        assert logits is not None
        ranking = rank(logits)
        assert ranking.runner_up is not None
        confidence = round(ranking.confidence, DECIMALS)
        return Label(self._names[ranking.best], self._names[ranking.runner_up], confidence)
