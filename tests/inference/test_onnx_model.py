"""What makes an exported model fast must change no answer."""

import tempfile

import numpy as np
import onnx
import onnxruntime
import pytest

import wsdmeta_models
from standins import BANK
from wsdmeta.example import Example
from wsdmeta.inference import sessions
from wsdmeta.inference.float_graph import without_integer_kernels
from wsdmeta.inference.loading import open_model
from wsdmeta.inference.onnx_model import graph_inputs
from wsdmeta.progress import silent
from wsdmeta.spec.codes import read_codes
from wsdmeta.spec.manifest import CODES, GRAPH
from wsdmeta.training.probe import probe

DEFAULT = wsdmeta_models.FOLDER / "default"


@pytest.fixture(scope="module")
def model():
    return open_model("default", 1, silent)


def test_a_sentence_is_read_once_for_all_its_targets(model, monkeypatch):
    text = "One bank faces another bank past a third bank."
    rows = []
    assert model._broadcasts
    run = model.session.run
    monkeypatch.setattr(model.session, "run", lambda _, x: rows.append(len(x["ids"])) or run(_, x))
    found = model.embed([Example(text, (start, start + 4)) for start in (4, 23, 41)])
    assert (rows, len(np.unique(found, axis=0))) == ([1], 3)


def test_the_integer_kernels_agree_with_the_gpus_floats_and_cannot_saturate(model):
    """Without VNNI, two products of a byte and a weight are added in 16 bits."""
    codes = read_codes(DEFAULT)
    assert 2 * 255 * np.abs(codes.view(np.int8)).max().item() < 2**15
    assert codes.view(np.int8).min() > -128
    graph, options = without_integer_kernels(DEFAULT / GRAPH), onnxruntime.SessionOptions()
    assert not any("Integer" in node.op_type for node in onnx.load_from_string(graph).graph.node)
    options.add_external_initializers_from_files_in_memory([CODES], [codes], [len(codes)])
    floats = onnxruntime.InferenceSession(graph, options)
    for example in probe()[:4]:
        found = floats.run(None, graph_inputs([model.cut(example)]))[0]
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
