"""What makes it fast must change no answer. The speed itself is in benchmarks/speed.py."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from random import Random

import numpy as np
import onnx
import onnxruntime
import pytest

import wsdmeta
import wsdmeta_models
from standins import BANK
from wsdmeta.example import Example
from wsdmeta.inference import sessions
from wsdmeta.inference.codes import read_codes
from wsdmeta.inference.float_graph import without_integer_kernels
from wsdmeta.inference.onnx_model import OnnxModel, graph_inputs
from wsdmeta.inference.vector_cache import FILE, VectorCache
from wsdmeta.spec.manifest import CODES, GRAPH
from wsdmeta.spec.pieces import Pieces
from wsdmeta.system.cores import available_cores
from wsdmeta.training.materials import probe

LINES = "".join(f"Boat {n} ran onto the bank.\n" for n in range(12))
DEFAULT = wsdmeta_models.FOLDER / "default"


@pytest.fixture
def cache_file(tmp_path, monkeypatch):
    monkeypatch.setenv("WSDMETA_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("WSDMETA_CACHE_MB")
    return tmp_path / "cache" / FILE


@pytest.fixture
def encoded(monkeypatch):
    seen, run = [], OnnxModel._run
    monkeypatch.setattr(OnnxModel, "_run", lambda self, b: seen.extend(b) or run(self, b))
    return seen


@pytest.fixture
def annotate(cli, write, exported):
    """Each run opens its model anew, as a new process would."""
    source = write("in.txt", LINES)
    return lambda *more: cli("annotate", source, "-e", BANK, "-m", exported, *more)


def vectors(count, width=1000):
    rng = np.random.default_rng(0)
    return {Pieces((n,), 0, 1): rng.random(width, np.float32) for n in range(count)}


def test_a_rerun_encodes_only_the_new_example(annotate, cache_file, encoded, write):
    more = "-e", write("more.txt", "tilt: The plane made a steep [bank].")
    expected = annotate("--no-cache", *more).out
    assert not cache_file.exists()
    annotate()
    encoded.clear()
    assert (annotate(*more).out, len(encoded)) == (expected, 1)
    assert b"Boat" not in cache_file.read_bytes()


def test_one_models_vectors_are_never_given_to_another(tmp_path):
    VectorCache(tmp_path / "c", "first", 10**6).put(some := vectors(3))
    assert VectorCache(tmp_path / "c", "second", 10**6).get(some) == {}
    assert len(VectorCache(tmp_path / "c", "first", 10**6).get(some)) == 3


def test_a_damaged_cache_is_rebuilt(annotate, cache_file, encoded):
    expected = annotate().out
    cache_file.write_bytes(b"not a database" * 999)
    run = annotate()
    assert (run.code, run.out) == (0, expected)
    assert "was damaged" in run.err
    encoded.clear()
    assert (annotate().out, encoded) == (expected, [])


@pytest.mark.filterwarnings("ignore:.*was damaged")
@pytest.mark.parametrize("seed", range(20))
def test_no_damage_gives_a_wrong_vector(tmp_path, seed):
    cache, some, rng = VectorCache(tmp_path / "c", "m", 10**7), vectors(40), Random(seed)
    cache.put(some)
    data = bytearray(cache.path.read_bytes())
    for _ in range(rng.choice([1, 30, 3000])):
        data[rng.randrange(rng.choice([100, 33_000, len(data)]))] = rng.randrange(256)
    cache.path.write_bytes(data[: rng.choice([len(data), len(data) // 2])])
    assert all(np.array_equal(found, some[window]) for window, found in cache.get(some).items())
    cache.put(some)
    cache.put(some)
    assert len(cache.get(some)) == 40


def test_the_cache_keeps_the_newest_within_its_limit(tmp_path):
    cache, some = VectorCache(tmp_path / "c", "m", 500_000), list(vectors(600).items())
    for first in range(0, 600, 50):
        cache.put(dict(some[first : first + 50]))
        assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 500_000
    kept = sorted(window.tokens[0] for window in cache.get(dict(some)))
    assert kept == list(range(kept[0], 600))
    assert len(kept) > 50


def test_two_processes_share_a_new_cache(annotate, cache_file, exported, tmp_path):
    command = "annotate", tmp_path / "in.txt", "-e", BANK, "-m", exported
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    both = [
        subprocess.Popen([sys.executable, "-m", "wsdmeta_cli", *command], **pipes) for _ in "ab"
    ]
    runs, expected = [process.communicate() for process in both], annotate("--no-cache")
    assert runs == [(expected.out, expected.err)] * 2
    with closing(sqlite3.connect(cache_file)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_cache_that_cannot_be_written_is_done_without(annotate, cache_file, monkeypatch):
    cache_file.parent.write_text("a file, where the folder should be")
    assert annotate() == annotate("--no-cache")
    monkeypatch.setenv("WSDMETA_CACHE_MB", "lots")
    assert "whole number of megabytes" in annotate().err


def test_a_sentence_is_read_once_for_all_its_targets(wsd, monkeypatch):
    model, text, rows = wsd._lexicon.model, "One bank faces another bank past a third bank.", []
    assert model._broadcasts
    run = model.session.run
    monkeypatch.setattr(model.session, "run", lambda _, x: rows.append(len(x["ids"])) or run(_, x))
    found = model.embed([Example(text, (start, start + 4)) for start in (4, 23, 41)])
    assert (rows, len(np.unique(found, axis=0))) == ([1], 3)


def test_the_integer_kernels_agree_with_the_gpus_floats_and_cannot_saturate(wsd):
    """Without VNNI, two products of a byte and a weight are added in 16 bits."""
    codes, model = read_codes(DEFAULT), wsd._lexicon.model
    assert 2 * 255 * np.abs(codes.view(np.int8)).max().item() < 2**15
    assert codes.view(np.int8).min() > -128
    graph, options = without_integer_kernels(DEFAULT / GRAPH), onnxruntime.SessionOptions()
    assert not any("Integer" in node.op_type for node in onnx.load_from_string(graph).graph.node)
    options.add_external_initializers_from_files_in_memory([CODES], [codes], [len(codes)])
    floats = onnxruntime.InferenceSession(graph, options)
    for example in probe()[:4]:
        found = floats.run(None, graph_inputs([model.cut(example)]))[0]
        np.testing.assert_allclose(found, model.embed([example]), atol=1e-4)


@pytest.mark.skipif(sessions.CUDA in onnxruntime.get_available_providers(), reason="has CUDA")
@pytest.mark.parametrize(("device", "message"), [("cuda", "no GPU"), ("tpu", "no device")])
def test_a_device_that_is_not_there_is_named(cli, device, message):
    run = cli("disambiguate", "A bank.", "-e", BANK, "--device", device)
    assert (run.code, run.out) == (2, "")
    assert message in run.err


@pytest.mark.parametrize(
    ("group", "files", "cores"),
    [
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/a/b", {"a/cpu.max": "50000 100000", "a/b/cpu.max": "max 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("3:cpu,cpuacct:/x", {"cpu/cpu.cfs_quota_us": "400", "cpu/cpu.cfs_period_us": "100"}, 4),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 64),
    ],
)
def test_a_containers_quota_limits_the_threads(tmp_path, monkeypatch, group, files, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": group}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert available_cores(tmp_path) == cores


@pytest.mark.parametrize("threads", [1, 3])
def test_rows_of_every_size_keep_their_order_while_batches_overlap(
    write, tmp_path, monkeypatch, exported, threads
):
    monkeypatch.setattr("wsdmeta.tagging.batches.BATCH_TARGETS", 2)
    wsd, rng = wsdmeta.Disambiguator.load(exported, threads=threads), Random(0)
    wsd.teach_file(BANK)
    texts = [f"{n} " + "a bank " * rng.choice([0, 1, 1, 2, 9]) for n in range(40)]
    wsd.annotate(write("in.txt", "\n".join(texts)), output := tmp_path / "out.jsonl")
    expected = [{"text": t, "senses": [p.as_dict() for p in wsd.predict(t)]} for t in texts]
    assert list(map(json.loads, output.read_text().splitlines())) == expected
