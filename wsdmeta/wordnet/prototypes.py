"""Each sense's prototype: from the sense table if it is there, or else encoded now."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat

import numpy as np

from wsdmeta.errors import warn
from wsdmeta.example import Example
from wsdmeta.inference.model import Model, Workers
from wsdmeta.inference.recent import Recent
from wsdmeta.progress import Report
from wsdmeta.wordnet.inventory import Inventory, Sense
from wsdmeta.wordnet.relatives import with_relatives
from wsdmeta.wordnet.sense_table import REBUILD, Prototype, SenseTable, StoredSenses
from wsdmeta.wordnet.space import ReducedSpace, Space

TABLE_USES = 32
OTHER_USES = 8
"""How many of a sense's uses in SemCor teach a model that has no table, and so must encode them."""
RECENT_SENSES = 10_000
BATCH_SENSES = 256


def support(sense: Sense, inventory: Inventory, most_uses: int) -> list[Example]:
    """What teaches a sense. Its definition comes first."""
    return [sense.entry.as_definition, *inventory.examples(sense, most_uses)]


class Prototypes:
    """The table's reduction holds only for its own model, and its rows only for its own WordNet."""

    def __init__(self, inventory: Inventory, model: Model, table: SenseTable) -> None:
        self._inventory = inventory
        self._model = model
        self._recent = Recent[int, Prototype](RECENT_SENSES)
        same_model = table.model == model.weights
        same_wordnet = table.wordnet == inventory.wordnet.checksum
        self._stored = table.senses if same_model and same_wordnet else StoredSenses.of([])
        self._most_uses = TABLE_USES if same_model else OTHER_USES
        self.space = Space(model.scoring)
        if same_model:
            self.space = ReducedSpace(model.scoring, table.reduction)
        elif model.name == "default":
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
        prototype = with_relatives(sense.entry, own, self._stored, self._inventory.wordnet)
        self._recent.put(sense.entry.row, prototype)
        return prototype

    def _encode(self, senses: Sequence[Sense], workers: Workers) -> Iterator[Prototype]:
        supports = [support(sense, self._inventory, self._most_uses) for sense in senses]
        everything = [example for examples in supports for example in examples]
        vectors = iter(self._model.start_embedding(everything, workers, repeat(True)).result())
        for examples in supports:
            yield self.space.prototype(np.stack(list(islice(vectors, len(examples)))))
