"""The parts of speed.py that are timed inside one process, on one core."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import wsdmeta_models
from wsdmeta.inference.model import BATCH_USES

ROOT = Path(__file__).resolve().parent.parent
Figure = tuple[str, str]


def best_seconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def int8_rate(rows: list[Any]) -> Iterator[Figure]:
    """The encoder's matrix products a second, beside the best rate of one such product alone."""
    import onnx

    from wsdmeta.example import Example
    from wsdmeta.inference.graphs import piece_counts
    from wsdmeta.inference.loading import open_model
    from wsdmeta.progress import silent
    from wsdmeta.spec.manifest import GRAPH, read_manifest

    folder = wsdmeta_models.FOLDER / "default"
    manifest = read_manifest(folder)
    tensors = onnx.load(folder / GRAPH, load_external_data=False).graph.initializer
    sizes = [math.prod(t.dims) for t in tensors if ".layer.0." in t.name and ".codes" in t.name]
    to_read = 2 * min(sizes)  # a key and a value
    to_update = sum(sizes) - to_read
    full_layers = manifest.encoder.layers - len(manifest.budgets)
    model = open_model("default", 1, silent)
    examples = (Example(row["text"], (row["start"], row["end"])) for row in rows[:BATCH_USES])
    windows = [window for window in map(model.cut, examples) if not window.has_capital]
    pieces = sum(len(window.tokens) for window in windows)
    updated, read = full_layers * pieces + sum(
        piece_counts(manifest.budgets, w).sum(0) for w in windows
    )
    seconds = best_seconds(lambda: list(model.encode(windows, map)), 3)
    ours = 2 * (updated * to_update + read * to_read) / seconds / 1e9
    best = max(_product_rate(count, 768, 3072) for count in (128, 256, 1024))
    yield (
        "encoder, one core",
        f"{pieces / seconds:,.0f} pieces/s, {pieces / len(windows):.0f} a row",
    )
    yield "its int8 rate", f"{ours:.0f} GOP/s of the machine's {best:.0f}: {ours / best:.0%}"


def _product_rate(count: int, inputs: int, outputs: int) -> float:
    import numpy as np
    import onnx
    import onnxruntime

    rng = np.random.default_rng(0)
    model = onnx.parser.parse_model(
        f"""<ir_version: 9, opset_import: ["" : 20]>
        product (uint8[{count}, {inputs}] x) => (int32[{count}, {outputs}] y) {{
            y = MatMulInteger(x, w)
        }}"""
    )
    weights = rng.integers(-63, 64, (inputs, outputs), np.int8)
    model.graph.initializer.append(onnx.numpy_helper.from_array(weights, "w"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    given = {"x": rng.integers(0, 256, (count, inputs), np.uint8)}
    return 2 * count * inputs * outputs / best_seconds(lambda: session.run(None, given), 30) / 1e9


def finder_rate(data: Path | None) -> Iterator[Figure]:
    """Over all of SemCor. The words are its rarest, so that there is little to report."""
    from wsdmeta.datasets.noad import read_noad
    from wsdmeta.matching.finder import Finder
    from wsdmeta.matching.inflections import english_lemmas

    texts = [sentence.text for sentence in read_noad(data)]
    counts = Counter(word for text in texts for word in text.lower().split() if word.isalpha())
    megabytes = sum(len(text.encode()) for text in texts) / 1e6
    for size in (10, 5000):
        finder = Finder([word for word, _ in counts.most_common()[-size:]], english_lemmas)
        seconds = best_seconds(lambda finder=finder: list(map(finder.find, texts)), 3)
        yield f"finding {size:,} words", f"{megabytes / seconds:.1f} MB/s"


def training_rate(data: Path | None, folder: Path) -> Iterator[Figure]:
    """The first steps of a transformer's recipe, when the frozen layers have nothing cached."""
    import torch
    from msgspec.structs import replace

    from wsdmeta.encoders.devices import has_bfloat16
    from wsdmeta.methods.checkpoint import build_method
    from wsdmeta.progress import silent
    from wsdmeta.training.corpora import TrainingCorpora
    from wsdmeta.training.curriculum import load_curriculum
    from wsdmeta.training.loop import finish_run, open_run
    from wsdmeta.training.recipe import read_recipe

    torch.set_num_threads(1)
    recipe = read_recipe(ROOT / "models/recipes/default.toml")
    recipe, output = replace(recipe, training=replace(recipe.training, steps=4)), folder / "run"
    curriculum = load_curriculum(recipe, TrainingCorpora(data))
    del curriculum.validation[1:]
    method = build_method(recipe.encoder, recipe.method)
    history = finish_run(method, curriculum, open_run(recipe, output), output, silent)
    precision = "bfloat16" if has_bfloat16(torch.device("cpu")) else "float32"
    yield "training, one core", f"{history.episodes_a_second:.1f} episodes/s in {precision}"
