"""What makes an exported model fast must change no answer."""

import re
import tempfile
from random import Random

import numpy as np
import onnx
import onnxruntime
import pytest

import wsdmeta_models
from standins import BANK
from wsdmeta.example import Example
from wsdmeta.inference import sessions
from wsdmeta.inference.float_graph import without_integer_kernels
from wsdmeta.inference.graphs import narrowed_inputs, piece_counts
from wsdmeta.inference.loading import open_model
from wsdmeta.inference.scoring import normalised
from wsdmeta.progress import silent
from wsdmeta.spec.codes import read_codes
from wsdmeta.spec.manifest import CODES, GRAPH, read_manifest
from wsdmeta.spec.pieces import Pieces
from wsdmeta.training.probe import probe

DEFAULT = wsdmeta_models.FOLDER / "default"


@pytest.fixture(scope="module")
def model():
    return open_model("default", 1, silent)


def uses_of_every_word(texts):
    return [Example(text, word.span()) for text in texts for word in re.finditer(r"\w+", text)]


@pytest.mark.parametrize(("in_full", "windows"), [(False, 3), (True, 1)])
def test_a_sentence_is_read_once_for_all_its_targets(model, monkeypatch, in_full, windows):
    text = "One bank faces another bank past a third bank."
    session = model.graph.session()
    run = session.run
    calls = []
    monkeypatch.setattr(session, "run", lambda _, x: calls.append(x) or run(_, x))
    uses = [Example(text, (start, start + 4)) for start in (4, 23, 41)]
    assert len(np.unique(model.embed(uses, in_full=in_full), axis=0)) == 3
    assert [(len(call["ids"]), len(call["owners"])) for call in calls] == [(1, windows)]


def test_a_plain_graph_also_reads_a_sentence_once(exported, monkeypatch):
    model = open_model(exported, 1, silent)
    text = "cue0 word0 word1 word2"
    windows = [model.cut(Example(text, (start, start + 5))) for start in (5, 11, 17)]
    alone = [dict(model.encode([window], map))[window] for window in windows]
    dict(model.encode(windows[:2], map))  # the first shared sentence also probes the graph
    session = model.graph.session()
    run = session.run
    rows = []
    monkeypatch.setattr(session, "run", lambda _, x: rows.append(len(x["ids"])) or run(_, x))
    together = dict(model.encode(windows, map))
    assert rows == [1]
    assert np.array_equal([together[window] for window in windows], alone)


@pytest.mark.parametrize("in_full", [False, True])
def test_a_vector_is_the_same_alone_and_in_any_batch(model, no_recent_vectors, in_full):
    """Among these are long windows, targets of several pieces, and capitals."""
    sentences = [example.text for example in probe()]
    rng = Random(0)
    uses = rng.sample(uses_of_every_word(sentences[:12]), 40)
    uses += rng.sample(uses_of_every_word([" ".join(sentences[:14])]), 12)
    together = model.embed(uses, in_full=in_full)
    assert np.array_equal(together, [model.embed([use], in_full=in_full)[0] for use in uses])


def test_narrowing_changes_a_vector_a_little_and_is_cached_apart(monkeypatch, tmp_path):
    monkeypatch.setenv("WSDMETA_CACHE", str(tmp_path))
    monkeypatch.setenv("WSDMETA_CACHE_MB", "10")
    sentences = [example.text for example in probe()]
    uses = uses_of_every_word([" ".join(sentences[:4])])[::3]
    narrowed = open_model("default", 1, silent).cached(True).embed(uses)
    in_full = open_model("default", 1, silent).cached(True).embed(uses, in_full=True)
    centre = in_full.mean(0)
    cosines = (normalised(narrowed - centre) * normalised(in_full - centre)).sum(1)
    assert 0.95 < cosines.mean() < 0.999


def test_a_budget_counts_a_target_as_one_piece_and_never_exceeds_what_is_left():
    window = Pieces(tuple(range(20)), 4, 7)
    counts = piece_counts(((48, 100), (5, 8), (12, 32), (1, 4)), window)
    assert counts.tolist() == [[20, 20], [7, 10], [10, 10], [3, 6]]


def test_a_target_with_a_capital_gets_twice_the_budgets(model):
    window = model.cut(Example("The MS was " + "very " * 30, (4, 6)))
    assert piece_counts(((8, 12), (1, 4)), window).tolist() == [[16, 24], [2, 8]]


def test_the_integer_kernels_agree_with_the_gpus_floats_and_cannot_saturate(model):
    """Without VNNI, two products of a byte and a weight are added in 16 bits."""
    codes = read_codes(DEFAULT)
    assert 2 * 255 * np.abs(codes.view(np.int8)).max().item() < 2**15
    assert codes.view(np.int8).min() > -128
    graph, options = without_integer_kernels(DEFAULT / GRAPH), onnxruntime.SessionOptions()
    assert not any("Integer" in node.op_type for node in onnx.load_from_string(graph).graph.node)
    options.add_external_initializers_from_files_in_memory([CODES], [codes], [len(codes)])
    floats = sessions._start(graph, options, [sessions.CPU])
    budgets = read_manifest(DEFAULT).budgets
    for example in probe()[:4]:
        found = floats.run(None, narrowed_inputs([model.cut(example)], budgets))[0][0]
        np.testing.assert_allclose(found, model.embed([example]), atol=1e-4)


def test_a_runtime_that_reads_weights_only_from_files_gives_the_same_vectors(
    model, monkeypatch, tmp_path
):
    monkeypatch.delattr(
        onnxruntime.SessionOptions, "add_external_initializers_from_files_in_memory"
    )
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    older = open_model("default", 1, silent)
    assert list(tmp_path.iterdir()) == []
    np.testing.assert_array_equal(older.embed(probe()[:2]), model.embed(probe()[:2]))


def test_missing_cuda_libraries_get_advice_and_nothing_among_the_results(cli, monkeypatch):
    def without_libraries(graph, options, providers):
        raise RuntimeError("libcudnn.so.9: cannot open shared object file")

    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: [sessions.CUDA])
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: print("Failed to load libcudnn"))
    monkeypatch.setattr(sessions, "_start", without_libraries)
    run = cli("disambiguate", "A bank.", "-e", BANK, "--device", "cuda")
    assert (run.code, run.out) == (2, "")
    assert '"onnxruntime-gpu[cuda,cudnn]"' in run.err


@pytest.mark.skipif(sessions.CUDA in onnxruntime.get_available_providers(), reason="has CUDA")
@pytest.mark.parametrize(("device", "message"), [("cuda", "no GPU"), ("tpu", "no device")])
def test_a_device_that_is_not_there_is_named(cli, device, message):
    run = cli("disambiguate", "A bank.", "-e", BANK, "--device", device)
    assert (run.code, run.out) == (2, "")
    assert message in run.err
