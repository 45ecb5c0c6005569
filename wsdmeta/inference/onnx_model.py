"""Exported models, run through ONNX Runtime."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import onnxruntime
from tokenizers import Tokenizer

from wsdmeta.example import Example
from wsdmeta.inference.graphs import Graph, NarrowedGraph, PlainGraph
from wsdmeta.inference.model import Encoded, Model, Workers
from wsdmeta.inference.sessions import open_session
from wsdmeta.spec.codes import Codes, read_codes
from wsdmeta.spec.manifest import DATA, GRAPH, TOKENIZER, TOPIC_GRAPH, Manifest
from wsdmeta.spec.pieces import Pieces, Windower
from wsdmeta.spec.settings import Scoring

CPU_BATCH_PIECES = 256
GPU_BATCH_PIECES = 8192


class OnnxModel(Model):
    """An encoder's graph, and perhaps a topic graph, which is a sentence encoder.

    The topic decides acronyms and names, and the encoder only estimates it. So where a target has a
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
        super().__init__(self._cut, scoring, threads)
        self.engine = f"onnxruntime {onnxruntime.__version__} {device} unfused"
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._windower = Windower(tokenizer, manifest.encoder.window)
        batch_pieces = CPU_BATCH_PIECES if device == "cpu" else GPU_BATCH_PIECES

        def opener(graph: str, codes: Codes | None = None) -> partial[onnxruntime.InferenceSession]:
            codes = codes or partial(read_codes, folder, graph + DATA)
            return partial(open_session, folder / graph, manifest, device, codes)

        self.graph: Graph = PlainGraph(opener(GRAPH, codes), batch_pieces)
        if manifest.budgets:
            fuller = batch_pieces * 3 // 2  # since its upper layers update few of them
            self.graph = NarrowedGraph(opener(GRAPH, codes), fuller, manifest.budgets)
        self._topic_graph = None
        if TOPIC_GRAPH in manifest.files:
            self._topic_graph = PlainGraph(opener(TOPIC_GRAPH), batch_pieces)
        if not lazy:
            self.graph.session()

    def _cut(self, example: Example) -> Pieces:
        window = self._windower.cut(example)
        return (
            replace(window, has_capital=True) if any(map(str.isupper, example.target)) else window
        )

    def encode(self, windows: Sequence[Pieces], workers: Workers) -> Encoded:
        if not self._topic_graph:
            return self.graph.encode(windows, workers)
        contexts = {window: _context(window) for window in windows if window.has_capital}
        topics = self._topic_graph.encode(list(dict.fromkeys(contexts.values())), workers)
        return _with_topics(self.graph.encode(windows, workers), contexts, topics)


def _context(window: Pieces) -> Pieces:
    """What the topic graph reads. The target is spelt alike in every sense, so it is left out."""
    tokens = window.tokens[: window.first] + window.tokens[window.last :]
    return Pieces(tokens, 0, len(tokens))


def _with_topics(encoded: Encoded, contexts: Mapping[Pieces, Pieces], topics: Encoded) -> Encoded:
    topic_of = dict(topics)
    for window, vector in encoded:
        if window.has_capital:
            topic = topic_of[contexts[window]]
            vector[-len(topic) :] = topic
        yield window, vector
