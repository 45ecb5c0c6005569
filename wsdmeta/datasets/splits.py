"""Which words are trained on, and which are kept for validation and testing."""

import json
from dataclasses import dataclass
from functools import cache
from random import Random

import wsdmeta_corpora
from wsdmeta.datasets.tagged_sentences import Uses, by_sense


@dataclass(frozen=True)
class Split:
    train: Uses
    validation: Uses
    test: Uses


@cache
def held_out_lemmas() -> dict[str, frozenset[str]]:
    """The lemmas that no shipped model trains on, by the benchmark that they serve."""
    lists = json.loads((wsdmeta_corpora.FOLDER / "held_out_lemmas.json").read_bytes())
    return {name: frozenset(lemmas) for name, lemmas in lists.items()}


@cache
def all_held_out() -> frozenset[str]:
    return frozenset().union(*held_out_lemmas().values())


def ambiguous(uses: Uses) -> Uses:
    """The words with several senses, in alphabetical order."""
    return {word: uses[word] for word in sorted(uses) if len(by_sense(uses[word])) > 1}


def random_split(uses: Uses, rng: Random) -> Split:
    """The paper's 60/15/25 split of the ambiguous words."""
    words = list(ambiguous(uses))
    rng.shuffle(words)
    first = round(0.6 * len(words))
    second = round(0.75 * len(words))
    parts = words[:first], words[first:second], words[second:]
    return Split(*({word: uses[word] for word in sorted(part)} for part in parts))


def benchmark_split(uses: Uses) -> Split:
    """The fixed split on which the shipped models are trained and scored."""
    validation, test = (
        ambiguous({word: uses[word] for word in uses.keys() & held_out_lemmas()[part]})
        for part in ("validation", "test")
    )
    return Split(ambiguous(without_held_out(uses)), validation, test)


def without_held_out(uses: Uses) -> Uses:
    """Drop the held-out lemmas, and any other lemma's use that is spelled like one."""
    held_out = all_held_out()
    return {
        word: [example for example in examples if example.target.lower() not in held_out]
        for word, examples in uses.items()
        if word not in held_out
    }
