"""Score a key file as the official scorer of Raganato et al. (2017) does, and in parts."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass

from wsdmeta.arguments import checked
from wsdmeta.datasets.wordnet import standard_key
from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.formats.annotated.all_words import read_keys
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.wordnet.dictionary import Dictionary, Sense, open_dictionary
from wsdmeta.wordnet.words import lemma_key

Keys = Mapping[str, Set[str]]
PARTS_OF_SPEECH = {"1": "nouns", "2": "verbs", "3": "adjectives", "5": "adjectives", "4": "adverbs"}
SENSE_KEY = re.compile(r"[^%]+%[1-5]:\d\d:\d\d:.*")
RARE = "not the commonest sense"
UNSEEN = "never in SemCor"


@dataclass(frozen=True)
class KeyScore:
    """The score on one part of the gold instances."""

    part: str
    instances: int
    answered: int
    precision: float
    recall: float
    f1: float


@checked
def score_keys(gold: AnyPath, answers: AnyPath, *, report: Report = silent) -> list[KeyScore]:
    """Score all instances, then each data set, each part of speech, and the rare senses.

    For `NAME.data.xml` as `gold`, `NAME.gold.key.txt` is read.
    """
    path = os.fspath(gold)
    if path.endswith(".data.xml"):
        path = f"{path.removesuffix('.data.xml')}.gold.key.txt"
    wanted = _read_standard_keys(path)
    given = _read_standard_keys(os.fspath(answers))
    if not wanted.keys() & given.keys():
        remedy = "Give the gold key file, and then the answers for the same data set."
        raise WsdmetaError(f"none of its ids is in {path}.", remedy, os.fspath(answers))
    if extra := len(given.keys() - wanted.keys()):
        warn(f"{os.fspath(answers)}: {extra:,} of its ids are not in {path}, and do not count.")
    dictionary = open_dictionary()
    _warn_of_unknown_keys(wanted, path, dictionary)
    _warn_of_unknown_keys(given, os.fspath(answers), dictionary)
    parts = defaultdict(list)
    for name, keys in wanted.items():
        for part in _parts(name, keys, dictionary):
            parts[part].append(name)
    last = [*dict.fromkeys(PARTS_OF_SPEECH.values()), RARE, UNSEEN]
    order = [part for part in parts if part not in last] + [part for part in last if part in parts]
    return [_score(part, {name: wanted[name] for name in parts[part]}, given) for part in order]


def _read_standard_keys(path: str) -> Keys:
    return {name: set(map(standard_key, keys)) for name, keys in read_keys(path).items()}


def _warn_of_unknown_keys(keys: Keys, path: str, dictionary: Dictionary) -> None:
    """Most keys are the same in every version of WordNet, so only a few can show another."""
    sense_keys = filter(SENSE_KEY.fullmatch, set[str]().union(*keys.values()))
    if unknown := sorted(key for key in sense_keys if not _sense(key, dictionary)):
        warn(
            f"{path}: WordNet 3.0 lacks {len(unknown):,} of its sense keys, such as "
            f"{quoted(unknown[0])}. They match only the same key in the other file.\n"
            "  If they are from WordNet 3.1 or another version, map them to 3.0 first."
        )


def _sense(key: str, dictionary: Dictionary) -> Sense | None:
    senses = dictionary.senses(lemma_key(key.partition("%")[0]))
    return next((sense for sense in senses if sense.entry.key == key), None)


def _parts(name: str, keys: Set[str], dictionary: Dictionary) -> Iterator[str]:
    """The parts that an instance counts in. It is rare or unseen if all its right senses are."""
    yield "all"
    if name.count(".") > 2:  # as in senseval2.d000.s000.t000
        yield name.partition(".")[0]
    digit = min(keys).partition("%")[2][:1]  # as in bank%1:17:01::
    if digit in PARTS_OF_SPEECH:
        yield PARTS_OF_SPEECH[digit]
    senses = [sense for key in keys if (sense := _sense(key, dictionary))]
    if senses and all(sense.entry.number > 1 for sense in senses):
        yield RARE
    if senses and all(sense.count == 0 for sense in senses):
        yield UNSEEN


def _score(part: str, wanted: Keys, given: Keys) -> KeyScore:
    """Several answers for one instance share its one point."""
    points = [len(given[n] & keys) / len(given[n]) for n, keys in wanted.items() if n in given]
    precision = sum(points) / max(1, len(points))
    recall = sum(points) / len(wanted)
    f1 = 2 * precision * recall / (precision + recall) if recall else 0.0
    return KeyScore(part, len(wanted), len(points), precision, recall, f1)
