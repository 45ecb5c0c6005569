"""The cache on disk saves work, and never changes an answer."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from random import Random

import numpy as np
import pytest

from standins import BANK
from wsdmeta.inference.graphs import PlainGraph
from wsdmeta.inference.vector_cache import FILE, VectorCache
from wsdmeta.spec.pieces import Pieces

LINES = "".join(f"Boat {n} ran onto the bank.\n" for n in range(12))


@pytest.fixture
def cache_file(tmp_path, monkeypatch):
    monkeypatch.setenv("WSDMETA_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("WSDMETA_CACHE_MB")
    return tmp_path / "cache" / FILE


@pytest.fixture
def encoded(monkeypatch):
    seen, run = [], PlainGraph._run
    monkeypatch.setattr(PlainGraph, "_run", lambda self, b: seen.extend(b) or run(self, b))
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


@pytest.mark.slow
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
