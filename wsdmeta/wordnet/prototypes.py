"""Each sense's prototype: from the sense table if it is there, or else encoded now."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat

import numpy as np

from wsdmeta.datasets.semcor import SemcorIndex
from wsdmeta.errors import warn
from wsdmeta.example import Example
from wsdmeta.inference.model import Model, Workers
from wsdmeta.inference.recent import Recent
from wsdmeta.progress import Report, silent
from wsdmeta.wordnet.dictionary import Dictionary, Sense
from wsdmeta.wordnet.example_sentences import example_sentences
from wsdmeta.wordnet.relatives import with_relatives
from wsdmeta.wordnet.semcor_uses import open_semcor, semcor_uses
from wsdmeta.wordnet.sense_table import Prototype, SenseTable, StoredSenses
from wsdmeta.wordnet.shipped import REBUILD
from wsdmeta.wordnet.space import ReducedSpace, Space

OTHER_USES = 8
"""How many of a sense's uses in SemCor teach a model that has no table, and so must encode them."""
RECENT_SENSES = 10_000
BATCH_SENSES = 256


def support(sense: Sense, semcor: SemcorIndex | None, most_uses: int) -> list[Example]:
    """What teaches a sense: its definition, WordNet's sentences, and some uses in SemCor."""
    uses = semcor_uses(sense.entry, semcor, most_uses) if semcor else []
    return [sense.entry.as_definition, *example_sentences(sense.entry), *uses]


class Prototypes:
    """The table's reduction holds only for its own model, and its rows only for its own WordNet.

    Its own model needs no SemCor, since the table has every sense that SemCor has.
    """

    def __init__(
        self, dictionary: Dictionary, model: Model, table: SenseTable, report: Report = silent
    ) -> None:
        self._dictionary = dictionary
        self._model = model
        self._recent = Recent[int, Prototype](RECENT_SENSES)
        scoring = model.scoring_of(table.model)
        is_stored = scoring and table.wordnet == dictionary.checksum
        self._stored = table.senses if is_stored else StoredSenses.of([])
        self._semcor = None if is_stored else open_semcor(report)
        self.space = ReducedSpace(scoring, table.reduction) if scoring else Space(model.scoring)
        if model.name == "default" and not scoring:
            warn(
                "the vectors of WordNet's senses were made for other weights than those of "
                f"default, so it encodes the senses itself, which is slow.\n  {REBUILD}"
            )

    def of(self, senses: Iterable[Sense], workers: Workers, report: Report) -> dict[int, Prototype]:
        """The senses' prototypes, by their rows in WordNet."""
        found = {}
        new = []
        for row, sense in {sense.entry.row: sense for sense in senses}.items():
            if prototype := self._recent.get(row):
                found[row] = prototype
            elif own := self._stored.in_synsets([sense.entry.synset]).get(row):
                found[row] = self._finish(sense, own)
            else:
                new.append(sense)
        for first in range(0, len(new), BATCH_SENSES):
            report("Learning WordNet's senses", first, len(new))
            batch = new[first : first + BATCH_SENSES]
            for sense, own in zip(batch, self._encode(batch, workers), strict=True):
                found[sense.entry.row] = self._finish(sense, own)
        return found

    def _finish(self, sense: Sense, own: Prototype) -> Prototype:
        prototype = with_relatives(sense.entry, own, self._stored, self._dictionary)
        self._recent.put(sense.entry.row, prototype)
        return prototype

    def _encode(self, senses: Sequence[Sense], workers: Workers) -> Iterator[Prototype]:
        supports = [support(sense, self._semcor, OTHER_USES) for sense in senses]
        everything = [example for examples in supports for example in examples]
        vectors = iter(self._model.start_embedding(everything, workers, repeat(True)).result())
        for examples in supports:
            yield self.space.prototype(np.stack(list(islice(vectors, len(examples)))))
