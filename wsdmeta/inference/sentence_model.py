"""A frozen sentence encoder that reads a text of any length, whichever engine runs it."""

from collections.abc import Callable, Sequence

import numpy as np
from tokenizers import Tokenizer

from wsdmeta.example import Example
from wsdmeta.inference.model import Encoded, Model, Vectors, Workers
from wsdmeta.inference.scoring import normalised
from wsdmeta.spec.pieces import SPACES, SURROGATE, Pieces
from wsdmeta.spec.settings import Scoring

SENTENCE_ENCODER = {
    "base": "sentence-transformers/all-MiniLM-L6-v2",
    "revision": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
"""What `classify` uses by default."""
ONNX_COPY = {
    "base": "Xenova/all-MiniLM-L6-v2",
    "revision": "751bff37182d3f1213fa05d7196b954e230abad9",
}
"""The same weights, for the CPU. They are not quantised, so the answers are torch's."""
WINDOW = 256
# `benchmarks/classify_flags.py --fit` finds `usual_cohesion` and `fit` for the default.
SCORING = Scoring(scale=20.0, usual_cohesion=0.24, fit=(-0.95, 10.15, 1.3, 0, -7.15, 0, 2.08))
FIRST_WEIGHT = 0.5
COSINE_WEIGHT = 2.0

Read = Callable[[np.ndarray], Vectors]
"""From ids, (1, pieces), to their states, (1, pieces, width)."""


class SentenceModel(Model):
    """A text is the mean of all its pieces, which the encoder reads `window` at a time.

    A pair is its two vectors and their cosine, as in `encoders/sentences.py`.
    """

    def __init__(self, read: Read, tokenizer: Tokenizer, window: int, threads: int) -> None:
        super().__init__(self._cut, SCORING, threads)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a text is only text
        self._read = read
        self._tokenizer = tokenizer
        self._room = window - tokenizer.num_special_tokens_to_add(False)

    def _cut(self, example: Example) -> Pieces:
        """Here each of the `tokens` is a whole window, and the target is the first text's."""
        first = self._windows(example.text)
        second = [] if example.second_text is None else self._windows(example.second_text)
        return Pieces((*first, *second), 0, len(first))

    def _windows(self, text: str) -> list[bytes]:
        """Each window's ids, packed, because the model remembers thousands of recent texts."""
        plain = SURROGATE.sub("\ufffd", SPACES.sub(" ", text.strip()))
        encoding = self._tokenizer.encode(plain, add_special_tokens=False)
        encoding.truncate(self._room)
        marked = self._tokenizer.post_process(encoding)
        return [np.array(w.ids or [0], np.int32).tobytes() for w in (marked, *marked.overflowing)]

    def encode(self, windows: Sequence[Pieces], workers: Workers) -> Encoded:
        return zip(windows, workers(self._vector, windows), strict=True)

    def _vector(self, pieces: Pieces) -> Vectors:
        first = self._mean(pieces.tokens[: pieces.last])
        if pieces.last == len(pieces.tokens):
            return first
        second = self._mean(pieces.tokens[pieces.last :])
        cosine = COSINE_WEIGHT * ((first * second).sum() - 0.5)
        return np.concatenate([FIRST_WEIGHT * first, second, [cosine]], dtype=np.float32)

    def _mean(self, windows: Sequence[bytes]) -> Vectors:
        """The direction of the mean of their states, at a length of 1."""
        ids = (np.frombuffer(window, np.int32).astype(np.int64) for window in windows)
        sums = [self._read(row[None])[0].sum(0, np.float64) for row in ids]
        return normalised(np.sum(sums, 0)).astype(np.float32)
