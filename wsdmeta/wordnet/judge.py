"""Choose among a word's WordNet senses. docs/wordnet.md gives the formula."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from wsdmeta.example import Example
from wsdmeta.inference.model import Model, Spread, Vectors
from wsdmeta.inference.scoring import Floats, Senses
from wsdmeta.lexicon.lessons import marked
from wsdmeta.lexicon.lexicon import DECIMALS, Target
from wsdmeta.prediction import Prediction, Thresholds
from wsdmeta.progress import Report
from wsdmeta.wordnet.inventory import Inventory, Sense
from wsdmeta.wordnet.support import sentences

# Of `Candidates.features`. `benchmarks/wordnet.py --fit` fits them on semeval2007.
WEIGHTS = (17.04, 4.9, 0.31, 0.52)
KEPT_EXAMPLES, WORDS_A_BATCH = 12_000, 48
Word = tuple[str, str]
"""A lemma, and a part of speech that may be empty."""


@dataclass(frozen=True)
class Candidates:
    """Some senses, learned from `support`, of which `definitions` marks one for each."""

    senses: Sequence[Sense]
    support: Sequence[Example]
    definitions: list[bool]
    learned: Senses

    def features(self, vector: Vectors) -> Floats:
        """(senses, 4): likeness to the support and the definition, thinness, and frequency."""
        evidence, cosines = self.learned.evidence(vector)
        counts = np.log1p([max(sense.count, sense.entry.tagged) for sense in self.senses])
        return np.stack(
            [evidence.similarity, cosines[self.definitions], 1 / evidence.counts, counts], -1
        )


class WordNetJudge:
    def __init__(self, inventory: Inventory, model: Model, thresholds: Thresholds) -> None:
        self.inventory, self.model, self.thresholds = inventory, model, thresholds
        self.identity = inventory.identity
        self._kept: OrderedDict[Word, Candidates] = OrderedDict()

    def start(
        self, targets: Sequence[Target], spread: Spread, report: Report
    ) -> Callable[[], list[Prediction]]:
        """Begin to encode. The function returned waits for the answers."""
        uses = self.model.start([Example(target.text, target.span) for target in targets], spread)
        places: dict[Word, list[int]] = defaultdict(list)
        for place, target in enumerate(targets):
            places[target.word, target.pos or ""].append(place)

        def finish() -> list[Prediction]:
            vectors = uses()
            answers = {
                place: self.choose(candidates, targets[place], vectors[place])
                for word, candidates in self._candidates(list(places), spread, report)
                for place in places[word]
            }
            return [answers[place] for place in range(len(targets))]

        return finish

    def _candidates(
        self, words: list[Word], spread: Spread, report: Report
    ) -> Iterator[tuple[Word, Candidates]]:
        """A few at a time, and only the latest are kept, so that memory is bounded."""
        new = [word for word in words if word not in self._kept]
        for word in (word for word in words if word in self._kept):
            self._kept.move_to_end(word)
            yield word, self._kept[word]
        for first in range(0, len(new), WORDS_A_BATCH):
            report("Learning WordNet's senses", first, len(new))
            some = new[first : first + WORDS_A_BATCH]
            learned = self.learn([self.inventory.senses(*word) for word in some], spread)
            self._kept.update(pairs := list(zip(some, learned, strict=True)))
            yield from pairs
            excess = sum(len(kept.support) for kept in self._kept.values()) - KEPT_EXAMPLES
            while excess > 0:
                excess -= len(self._kept.popitem(last=False)[1].support)

    def learn(self, groups: Sequence[Sequence[Sense]], spread: Spread) -> list[Candidates]:
        supports = [[x for s in group for x in self._support(s, len(group))] for group in groups]
        examples = [example for support in supports for example in support]
        vectors = iter(self.model.start(examples, spread, self.inventory.neighbours)())
        learned = []
        for group, support in zip(groups, supports, strict=True):
            labels = [str(example.label) for example in support]
            firsts = [label != before for before, label in pairwise(["", *labels])]
            own = np.stack(list(islice(vectors, len(support))))
            senses = Senses(own, labels, firsts, self.model.scoring)
            learned.append(Candidates(group, support, firsts, senses))
        return learned

    def _support(self, sense: Sense, rivals: int) -> list[Example]:
        """The definition comes first. A word's only sense needs no uses to win."""
        uses = self.inventory.uses(sense) if rivals > 1 else ()
        return [sense.entry.as_definition, *sentences(sense.entry), *uses]

    def choose(self, candidates: Candidates, target: Target, vector: Vectors) -> Prediction:
        logits = (candidates.features(vector) * WEIGHTS).sum(-1)
        verdict = candidates.learned.judge(vector, logits)
        sense = next(s for s in candidates.senses if s.entry.key == verdict.sense)
        confidence, fit = round(verdict.confidence, DECIMALS), round(verdict.fit, DECIMALS)
        return Prediction(
            word=target.word,
            start=target.span[0],
            end=target.span[1],
            sense=verdict.sense,
            runner_up=verdict.runner_up,
            confidence=confidence,
            fit=fit,
            flag=self.thresholds.flag(confidence, fit),
            nearest=marked(candidates.support[verdict.nearest]),
            synset=sense.synset,
            definition=sense.entry.definition,
        )
