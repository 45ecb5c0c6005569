"""Exported models, run through ONNX Runtime."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, groupby, islice
from pathlib import Path
from threading import Lock

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from wsdmeta.example import Example
from wsdmeta.inference.model import Encoded, Model, Vectors, Workers
from wsdmeta.inference.sessions import open_session
from wsdmeta.spec.codes import Codes, read_codes
from wsdmeta.spec.manifest import DATA, GRAPH, TOKENIZER, TOPIC_GRAPH, Manifest
from wsdmeta.spec.pieces import Pieces, Tokens, Windower
from wsdmeta.spec.settings import Scoring

CPU_BATCH_PIECES = 256
GPU_BATCH_PIECES = 8192


class OnnxModel(Model):
    """The graph takes `ids` and `target`, the weights of a mean; both are (windows, pieces).

    Given one row of `ids` and many of `target`, it reads a sentence once for all its targets.

    The topic decides acronyms and names, and the graph only estimates it. So where a target has a
    capital letter, a model with a topic graph takes the topic from that instead.

    Args:
        codes: gives the weights, if they are being read already.
        lazy: open no session until something must be encoded.
    """

    def __init__(
        self,
        folder: Path,
        manifest: Manifest,
        threads: int,
        device: str = "cpu",
        codes: Codes | None = None,
        *,
        lazy: bool = False,
    ) -> None:
        scoring = manifest.scoring or Scoring.uncalibrated(manifest.method)
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._windower = Windower(tokenizer, manifest.encoder.window)
        self._topic_graph = None
        if TOPIC_GRAPH in manifest.files:
            self._topic_graph = TopicGraph(folder, manifest, device)
        super().__init__(self._cut, scoring, threads)
        self.engine = f"onnxruntime {onnxruntime.__version__} {device}"
        self._batch_pieces = CPU_BATCH_PIECES if device == "cpu" else GPU_BATCH_PIECES
        self._open_session = partial(open_session, folder / GRAPH, manifest, device)
        self._read_codes = partial(read_codes, folder)
        if not lazy:
            self.session = self._open_session(codes or self._read_codes)

    @cached_property
    def session(self) -> onnxruntime.InferenceSession:
        return self._open_session(self._read_codes)

    def _cut(self, example: Example) -> Pieces:
        window = self._windower.cut(example)
        has_capital = example.target != example.target.lower()
        return replace(window, exact_topic=True) if self._topic_graph and has_capital else window

    def encode(self, windows: Sequence[Pieces], workers: Workers) -> Encoded:
        batches = list(self._batches(windows))
        vectors = chain.from_iterable(workers(self._run, batches))
        return zip(chain.from_iterable(batches), vectors, strict=True)

    def _run(self, batch: Sequence[Pieces]) -> Vectors:
        inputs = graph_inputs(batch)
        one_sentence = all(window.tokens == batch[0].tokens for window in batch)
        if one_sentence and self._can_share(batch):
            inputs["ids"] = inputs["ids"][:1]
        vectors: Vectors = self.session.run(None, inputs)[0]
        for vector, window in zip(vectors, batch, strict=True):
            if self._topic_graph and window.exact_topic:
                topic = self._topic_graph.read(window)
                vector[-len(topic) :] = topic
        return vectors

    def _batches(self, windows: Sequence[Pieces]) -> Iterator[list[Pieces]]:
        """Group windows of one length, since unpadded, each gets the sums that it would alone."""
        sentences: dict[Tokens, list[Pieces]] = defaultdict(list)
        for window in sorted(windows, key=lambda window: -len(window.tokens)):
            sentences[window.tokens].append(window)
        for length, group in groupby(sentences.values(), key=lambda s: len(s[0].tokens)):
            apart = []
            for targets in group:
                if self._can_share(targets):
                    yield targets
                else:
                    apart += targets
            rest = iter(apart)
            while batch := list(islice(rest, max(1, self._batch_pieces // length))):
                yield batch

    def _can_share(self, targets: Sequence[Pieces]) -> bool:
        """Whether these targets, which are all in one sentence, can share one reading of it."""
        return len(targets) > 1 and self._broadcasts

    @cached_property
    def _broadcasts(self) -> bool:
        """Whether the graph takes one row of `ids` for many targets. Not every export does."""
        inputs = graph_inputs([Pieces((5, 6, 7), 0, 1), Pieces((5, 6, 7), 1, 3)])
        try:
            shared = self.session.run(None, inputs | {"ids": inputs["ids"][:1]})[0]
        except Exception:  # ONNX Runtime's errors have no common base
            return False
        return np.array_equal(shared, self.session.run(None, inputs)[0])


class TopicGraph:
    """A sentence encoder. It is loaded when first needed."""

    def __init__(self, folder: Path, manifest: Manifest, device: str) -> None:
        codes = partial(read_codes, folder, TOPIC_GRAPH + DATA)
        self._open_session = partial(open_session, folder / TOPIC_GRAPH, manifest, device, codes)
        self._opening = Lock()
        self._session: onnxruntime.InferenceSession | None = None

    def read(self, window: Pieces) -> Vectors:
        """The topic of the context alone, since the target is spelt alike in every sense."""
        with self._opening:
            self._session = self._session or self._open_session()
        context = window.tokens[: window.first] + window.tokens[window.last :]
        inputs = graph_inputs([Pieces(context, 0, len(context))])
        topic: Vectors = self._session.run(None, inputs)[0][0]
        return topic


def graph_inputs(batch: Sequence[Pieces]) -> dict[str, np.ndarray]:
    ids = np.array([window.tokens for window in batch], np.int64)
    target = np.zeros(ids.shape, np.float32)
    for row, window in zip(target, batch, strict=True):
        row[window.first : window.last] = 1 / (window.last - window.first)
    return {"ids": ids, "target": target}
