"""A stand-in model with fixed vectors, so that no test of logic depends on trained weights.

A use's vector is made of the words near it. Each of the cues below counts towards its topic, and
every word adds a little noise that its spelling fixes.
"""

import hashlib
import re
from functools import cache

import numpy as np

from wsdmeta.inference.model import Model
from wsdmeta.spec.pieces import Pieces
from wsdmeta.spec.settings import Scoring

CUES = {
    "money": "account borrow cash cheque deposit fee froze high interest lend lending lent loan "
    "money mortgage overdraft paid pay rate saver saving wage withdraw",
    "river": "angler boat canal canoe creek duck fished flood flooded grassy heron moor moored "
    "muddy otter reed river shore stream water willow",
    "tilt": "aircraft pilot plane sharp",
    "fish": "fin grilled spiny",
    "bird": "bird frog marsh mate nest south waded wetland wing",
    "machine": "beam building cable container lift lifted load lorry machine pallet steel swung",
    "animal": "cat cheese field gnawed hedge owl scurried vole",
    "device": "battery button click drag icon keyboard laptop wireless",
}
TOPIC_OF = {cue: topic for topic, cues in CUES.items() for cue in cues.split()}
WORD = re.compile(r"[^\W_]+")
WINDOW = 24  # words on each side
REACH = 4  # the distance at which a word counts half
WIDTH = 256
NOISE = 0.15
TARGET = 0.5
SCORING = Scoring(scale=8, fit=(-3, 8, 0, 0, 0, 0, 0), case_weight=2)


@cache
def direction(name):
    """Signs from a checksum, which no library's random numbers can change."""
    digest = hashlib.shake_128(name.encode()).digest(WIDTH // 8)
    return (2.0 * np.unpackbits(np.frombuffer(digest, np.uint8)) - 1) / WIDTH**0.5


def stems(text):
    return [word.removesuffix("s") for word in WORD.findall(text.lower())]


def cut(example):
    start, end = example.span or (0, len(example.text))
    left = stems(example.text[max(0, start - 20 * WINDOW) : start])[-WINDOW:]
    target = stems(example.text[start:end]) or [""]
    right = stems(example.text[end : end + 20 * WINDOW])[:WINDOW]
    return Pieces((*left, *target, *right), len(left), len(left) + len(target))


def vector_of(window):
    vector = TARGET * direction("the target")
    for index, word in enumerate(window.tokens):
        distance = max(0, window.first - index, index + 1 - window.last)
        weight = 0.5 ** (distance / REACH)
        vector = vector + weight * NOISE * direction(word)
        if word in TOPIC_OF:
            vector = vector + weight * direction(f"topic {TOPIC_OF[word]}")
    return vector.astype(np.float32)


class CueModel(Model):
    name = "cue-stand-in"
    identity = weights = "cue-stand-in"
    engine = "numpy"

    def __init__(self, threads):
        super().__init__(cut, SCORING, threads)

    def encode(self, windows, workers):
        return zip(windows, workers(vector_of, windows), strict=True)
