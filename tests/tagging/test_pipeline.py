"""Rows go through in order, in bounded batches, and a pipe is answered at once."""

import json
import subprocess
import sys
import threading
import time
from random import Random

import pytest

import wsdmeta
from standins import BANK
from wsdmeta.formats.rows import Row
from wsdmeta.inference.graphs import NarrowedGraph
from wsdmeta.tagging import pipeline
from wsdmeta.tagging.passages import Passage

RIVER = "We moored by the muddy bank."
MONEY = "My bank charges high fees."
COMMAND = [sys.executable, "-m", "wsdmeta_cli", "annotate", "-", "-e", BANK]


@pytest.mark.slow
def test_a_pipe_is_answered_row_by_row_and_ends_quietly_when_closed():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(COMMAND, bufsize=0, **pipes) as process:
        answers = []
        for line in (json.dumps({"text": RIVER}) + "\n", "{oops", json.dumps({"text": MONEY})):
            process.stdin.write(f"{line}\n".encode())
            answers.append(json.loads(process.stdout.readline()))
        process.stdout.close()
        process.stdin.write(b'{"text": "bank"}\n')
        assert process.wait() == 141
        errors = process.stderr.read().decode()
    assert [[entry["sense"] for entry in row["senses"]] for row in answers] == [
        ["river"],
        [],
        ["money"],
    ]
    assert errors.startswith("error: standard input, line 3: ")
    assert len(errors.splitlines()) == 2


def test_a_table_can_come_through_standard_input(cli):
    run = cli("annotate", "-", "-e", BANK, "--from", "csv", stdin=f"n;text\n1;{RIVER}".encode())
    assert ";river;money;" in run.out


@pytest.mark.parametrize("threads", [1, 3])
def test_rows_of_every_size_keep_their_order_while_batches_overlap(
    write, tmp_path, monkeypatch, exported, threads
):
    monkeypatch.setattr(pipeline, "BATCH_USES", 2)
    wsd, rng = wsdmeta.Disambiguator.load(exported, threads=threads), Random(0)
    wsd.teach_file(BANK)
    texts = [f"{n} " + "a bank " * rng.choice([0, 1, 1, 2, 9]) for n in range(40)]
    wsd.annotate(write("in.txt", "\n".join(texts)), output := tmp_path / "out.jsonl")
    expected = [{"text": t, "senses": [p.as_dict() for p in wsd.predict(t)]} for t in texts]
    assert list(map(json.loads, output.read_text().splitlines())) == expected


def test_embedding_runs_one_batch_ahead_of_writing_and_no_further(
    bank, write, tmp_path, monkeypatch, embedded
):
    monkeypatch.setattr(pipeline, "BATCH_USES", 2)
    bank.predict(RIVER)  # so that only the corpus is left to embed
    embedded.clear()
    started = []
    corpus = write("in.txt", f"{RIVER}\n" * 8)
    bank.annotate(corpus, tmp_path / "out.jsonl", report=lambda *_: started.append(len(embedded)))
    assert started == [0, 4, 6, 8, 8]


@pytest.mark.shipped
def test_an_interruption_drops_the_work_that_has_not_begun(write, tmp_path, monkeypatch):
    def interrupt(doing, done, total):
        if done:
            interrupted.set()
            raise KeyboardInterrupt

    def run(model, windows):
        runs.append(windows)
        interrupted.wait(60)  # only the second batch has anything to encode
        time.sleep(0.5)
        return unwatched(model, windows)

    wsd = wsdmeta.Disambiguator.load(threads=2)
    wsd.teach_file(BANK)
    wsd.predict(RIVER)
    runs = []
    interrupted = threading.Event()
    unwatched = NarrowedGraph._run
    monkeypatch.setattr(NarrowedGraph, "_run", run)
    monkeypatch.setattr(pipeline, "BATCH_USES", 10)
    slow = [f"A {'very ' * (20 + n)}steep bank." for n in range(10)]  # each length is a run
    corpus = write("in.txt", "\n".join([RIVER] * 10 + slow))
    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt) as interruption:
        wsd.annotate(corpus, tmp_path / "out.jsonl", report=interrupt)
    assert interruption.traceback  # so no garbage collection has stopped the workers
    assert threading.active_count() <= threads
    assert 0 < len(runs) < len(slow)


class File:
    position = 0
    waiting = False


def test_a_row_with_very_many_targets_is_judged_in_parts(monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH_USES", 2)
    rows = [Passage(Row(1, {}), "", targets) for targets in ("a", "bcdefghi", "j")]
    found = [("".join(b.uses), len(b.passages)) for b in pipeline.in_batches(rows, File())]
    assert found == [("abcd", 0), ("efgh", 0), ("i", 2), ("j", 1)]


def test_rows_with_no_targets_are_bounded_by_number_and_by_size(monkeypatch):
    monkeypatch.setattr(pipeline, "BATCH_CHARACTERS", 10)
    rows = [Passage(Row(1, {"text": "x" * size})) for size in (1, 1, 1, 6, 6, 1)]
    assert [len(batch.passages) for batch in pipeline.in_batches(rows, File(), 3)] == [3, 2, 1]
