"""A sense's uses in SemCor. Only a model that the sense table was not made for needs them."""

import os
import zlib
from heapq import nsmallest
from pathlib import Path

from wsdmeta.datasets.locations import data_folder
from wsdmeta.datasets.semcor import Mention, SemcorIndex, read_documents
from wsdmeta.datasets.wordnet import Entry
from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.example import Example
from wsdmeta.progress import Report

# A longer sentence does not fit one window, so its targets cannot share an encoding.
SHORT_SENTENCE_TOKENS = 42


def semcor_uses(entry: Entry, semcor: SemcorIndex, most: int) -> list[Example]:
    def short_first_then_shuffled(mention: Mention) -> tuple[bool, int]:
        """One order for all senses: each draws on many documents, and they share sentences."""
        sentence = semcor.sentence(mention)
        return sentence.count(b"</") > SHORT_SENTENCE_TOKENS, zlib.crc32(sentence)

    mentions = semcor.mentions(entry.lemma).get(entry.key, [])
    chosen = nsmallest(most, mentions, key=short_first_then_shuffled)
    return [semcor.use(mention, entry.key) for mention in chosen]


def open_semcor(report: Report) -> SemcorIndex:
    return SemcorIndex(read_documents(nltk_corpus("semcor", report)))


def nltk_corpus(name: str, report: Report) -> Path:
    """Its folder or zip under $NLTK_DATA, or else in our own data, where it is downloaded once."""
    own = data_folder(None) / "nltk_data"
    folders = [*filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep)), str(own)]
    places = (Path(folder).expanduser() / "corpora" for folder in folders)
    paths = (place / file for place in places for file in (name, f"{name}.zip"))
    if found := next(filter(os.path.exists, paths), None):
        return found
    from wsdmeta.datasets.fetch import fetch

    warn(
        f"NLTK's {name} data is not here, and is being downloaded once into {own}. "
        "To use a copy that you have, set NLTK_DATA."
    )
    try:
        fetch([name], report=report)
    except WsdmetaError as error:
        remedy = f"Check the network, or set NLTK_DATA to a folder with corpora/{name}.zip."
        raise WsdmetaError(error.cause, remedy, error.place) from error
    return own / "corpora" / name
