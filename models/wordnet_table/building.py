"""Build the sense table: encode WordNet's senses, reduce their vectors and weigh the evidence."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from wordnet_table.calibration import Trial, calibrate, find_gold_targets
from wordnet_table.dictionary import build_dictionary
from wordnet_table.reduction import fit_reduction
from wsdmeta.datasets.gloss_corpus import read_gloss_corpus
from wsdmeta.datasets.semcor import Document, SemcorIndex
from wsdmeta.datasets.wordnet import Database
from wsdmeta.example import Example
from wsdmeta.inference.model import Model
from wsdmeta.progress import Report
from wsdmeta.training.corpora import is_held_out
from wsdmeta.wordnet.candidates import competing_senses, describe
from wsdmeta.wordnet.dictionary import Dictionary, Sense
from wsdmeta.wordnet.prototypes import support
from wsdmeta.wordnet.relatives import with_relatives
from wsdmeta.wordnet.sense_table import Calibration, SenseTable, StoredSenses
from wsdmeta.wordnet.space import ReducedSpace, Space

BATCH = 4000
TABLE_USES = 32
"""The most uses of a sense that are taken from SemCor, and from the glosses."""
CALIBRATION_STRIDE = 10
"""One in this many of SemCor's documents is tagged to fit the weights, and does not teach then."""


class SenseEncoder:
    """Encodes each example once, and keeps all the vectors in memory."""

    def __init__(self, model: Model, data: Path | None, report: Report) -> None:
        self._model = model
        self._report = report
        self._vectors: dict[Example, np.ndarray] = {}
        self.in_glosses: dict[str, list[Example]] = defaultdict(list)
        for sentence in read_gloss_corpus(data):
            for tag in sentence.tags:
                self.in_glosses[tag.sense].append(Example(sentence.text, tag.span, tag.sense))

    def encode(self, examples: Iterable[Example]) -> None:
        """In the order of their texts, so that the uses in one sentence share a reading of it."""
        new = sorted(set(examples) - self._vectors.keys(), key=lambda x: (x.text, x.span))
        for first in range(0, len(new), BATCH):
            self._report("Encoding", first, len(new))
            batch = new[first : first + BATCH]
            vectors = self._model.embed(batch, in_full=True)
            self._vectors.update(zip(batch, vectors, strict=True))

    def vectors(self, examples: Sequence[Example]) -> np.ndarray:
        return np.stack([self._vectors[example] for example in examples])

    def supports(self, senses: Iterable[Sense], semcor: SemcorIndex) -> dict[Sense, list[Example]]:
        """The senses' examples, with their uses in the gloss corpus. All are encoded."""
        supports = {
            sense: support(sense, semcor, TABLE_USES) + self._spread(sense) for sense in senses
        }
        self.encode(example for examples in supports.values() for example in examples)
        return supports

    def stored(self, supports: dict[Sense, list[Example]], space: Space) -> StoredSenses:
        return StoredSenses.of(
            (sense.entry, space.prototype(self.vectors(examples)))
            for sense, examples in supports.items()
        )

    def _spread(self, sense: Sense) -> list[Example]:
        """Uses from all over the gloss corpus, since its neighbouring glosses are alike."""
        uses = self.in_glosses.get(sense.entry.key, [])
        return uses[:: len(uses) // TABLE_USES + 1]


def build_sense_table(
    model: Model,
    wordnet: Database,
    documents: Sequence[Document],
    data: Path | None,
    report: Report,
) -> SenseTable:
    """The reduction and the weights are fitted without the held-out lemmas."""
    report("Reading the corpora", 0, None)
    dictionary = Dictionary(build_dictionary(wordnet, documents))
    encoder = SenseEncoder(model, data, report)
    supports = encoder.supports(_shipped_senses(dictionary, encoder), SemcorIndex(documents))

    report("Reducing the vectors", 0, None)
    by_word = defaultdict(list)
    for sense, examples in supports.items():
        if not is_held_out(sense.entry.lemma):
            by_word[sense.entry.lemma].append(examples)
    reduction = fit_reduction(list(by_word.values()), encoder.vectors, model.scoring)
    space = ReducedSpace(model.scoring, reduction)

    report("Calibrating", 0, None)
    return SenseTable(
        model=model.weights,
        wordnet=wordnet.checksum,
        reduction=reduction,
        calibration=_calibration(wordnet, documents, encoder, space),
        senses=encoder.stored(supports, space),
    )


def _shipped_senses(dictionary: Dictionary, encoder: SenseEncoder) -> list[Sense]:
    """All but a word's only sense that no corpus has. That one is quick to encode, and rare."""
    shipped = []
    for lemma in dictionary.lemmas():
        senses = dictionary.senses(lemma)
        if len(senses) > 1 or senses[0].count or senses[0].entry.key in encoder.in_glosses:
            shipped += senses
    return shipped


def _calibration(
    wordnet: Database, documents: Sequence[Document], encoder: SenseEncoder, space: Space
) -> Calibration:
    tagged = documents[::CALIBRATION_STRIDE]
    others = [document for document in documents if document not in tagged]
    dictionary = Dictionary(build_dictionary(wordnet, others))
    semcor = SemcorIndex(others)
    gold = find_gold_targets(tagged, dictionary)
    groups = [competing_senses(match, dictionary) for match, _ in gold]
    senses = {sense.entry.row: sense for own in groups for sense in own}
    shipped = encoder.supports(_shipped_senses(dictionary, encoder), semcor)
    stored = encoder.stored(shipped, space)
    prototypes = {}
    for sense, examples in encoder.supports(senses.values(), semcor).items():
        alone = space.prototype(encoder.vectors(examples))
        prototypes[sense.entry.row] = with_relatives(sense.entry, alone, stored, dictionary)
    encoder.encode(use for _, use in gold)
    trials = []
    for (match, use), own in zip(gold, groups, strict=True):
        keys = [sense.entry.key for sense in own]
        if use.label in keys:
            (vector,) = encoder.vectors([use])
            features = describe(match, use, vector, own, prototypes, space)
            right = keys.index(use.label)
            trials.append(Trial(features, right, is_rare=own[right].entry.number > 1))
    return calibrate(trials)
