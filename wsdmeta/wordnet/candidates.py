"""Choose among a word's WordNet senses. docs/wordnet.md gives the formula."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from wsdmeta.example import Example
from wsdmeta.inference.model import Model, Vectors, Workers
from wsdmeta.inference.scoring import Evidence, Floats
from wsdmeta.inference.support import Support
from wsdmeta.lexicon.examples import marked
from wsdmeta.lexicon.sources import Target
from wsdmeta.prediction import Prediction
from wsdmeta.wordnet.inventory import Inventory, Sense
from wsdmeta.wordnet.sentences import example_sentences

# Of `Candidates.features`. `benchmarks/wordnet.py --fit` fits them on semeval2007.
WEIGHTS = (17.04, 4.9, 0.31, 0.52)


@dataclass(frozen=True)
class Candidates:
    """The senses that compete for a use, and their examples, with one definition for each."""

    senses: Sequence[Sense]
    support: Support

    def features(self, evidence: Evidence, cosines: Floats) -> Floats:
        """(senses, 4): likeness to the support and the definition, thinness, and frequency."""
        to_definition = cosines[np.array(self.support.definitions)]
        frequency = np.log1p([max(sense.count, sense.entry.tagged) for sense in self.senses])
        return np.stack([evidence.similarity, to_definition, 1 / evidence.counts, frequency], -1)

    def judge(self, target: Target, vector: Vectors) -> Prediction:
        evidence, cosines = self.support.evidence(target.use, vector)
        logits = (self.features(evidence, cosines) * WEIGHTS).sum(-1)
        verdict = self.support.verdict(evidence, cosines, logits)
        sense = next(sense for sense in self.senses if sense.entry.key == verdict.sense)
        nearest = marked(self.support.examples[verdict.nearest])
        return target.prediction(verdict, nearest, sense.synset, sense.entry.definition)


def learn_candidates(
    groups: Sequence[Sequence[Sense]], inventory: Inventory, model: Model, workers: Workers
) -> list[Candidates]:
    """Learn several groups of competing senses. All their examples are encoded together."""
    supports = [_examples(senses, inventory) for senses in groups]
    everything = [example for examples, _ in supports for example in examples]
    vectors = iter(model.start_embedding(everything, workers, inventory.neighbours).result())
    learned = []
    for senses, (examples, definitions) in zip(groups, supports, strict=True):
        own = np.stack(list(islice(vectors, len(examples))))
        learned.append(Candidates(senses, Support(model, examples, own, definitions)))
    return learned


def _examples(senses: Sequence[Sense], inventory: Inventory) -> tuple[list[Example], list[bool]]:
    """Return the senses' examples, and for each whether it is a definition."""
    examples = []
    definitions = []
    for sense in senses:
        uses = example_sentences(sense.entry)
        if len(senses) > 1:  # a word's only sense needs no help to win
            uses += inventory.uses(sense)
        examples += [sense.entry.as_definition, *uses]
        definitions += [True, *(False for _ in uses)]
    return examples, definitions
