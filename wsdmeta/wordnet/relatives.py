"""Move a sense towards the senses that WordNet relates to it, which have examples of their own."""

import numpy as np

from wsdmeta.datasets.wordnet import Entry
from wsdmeta.inference.scoring import normalised
from wsdmeta.wordnet.dictionary import Dictionary
from wsdmeta.wordnet.sense_table import Prototype, StoredSenses

RELATIVES_WEIGHT = 0.5
"""Of all a sense's relatives together, where the sense itself weighs 1."""
SYNONYM_WEIGHT = 3.0
"""Of a synonym, where another relative with as many examples weighs 1."""
DOUBT = 2.0
"""Is added to the sum of the relatives' weights, so that a few thin ones count for little."""


def with_relatives(
    entry: Entry, own: Prototype, stored: StoredSenses, dictionary: Dictionary
) -> Prototype:
    """Only stored senses count as relatives, so that no others need be encoded."""
    synonyms = stored.in_synsets([entry.synset])
    synonyms.pop(entry.row, None)
    related = stored.in_synsets(dictionary.related_synsets(entry))
    relatives = [*synonyms.values(), *related.values()]
    points = normalised(np.array([x.coordinates for x in (own, *relatives)], np.float64))
    weights = np.sqrt([relative.size for relative in relatives])
    weights[: len(synonyms)] *= SYNONYM_WEIGHT
    pull = np.einsum("i,ij->j", weights, points[1:]) / (weights.sum() + DOUBT)
    return Prototype((points[0] + RELATIVES_WEIGHT * pull).astype(np.float32), own.size)
