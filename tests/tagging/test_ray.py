"""On a real Ray cluster, on loopback; and Parquet, in which shards often come."""

import datetime
import decimal
import json
import os
import signal
import socket

import onnxruntime
import pyarrow
import pyarrow.parquet
import pytest

import wsdmeta
from standins import BANK
from wsdmeta.system.cluster import connected
from wsdmeta.tagging import ray_engine

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore:.*(a.jsonl|.parquet|b.pdf)"),  # their bad rows
]
TEXTS = ["Reeds by the bank.", "No target.", "The bank lent to a bank."]


@pytest.fixture(scope="module")
def ray():
    with connected("local", 2) as module:
        yield module


@pytest.fixture
def toy(exported):
    wsd = wsdmeta.Disambiguator.load(exported)
    wsd.teach_file(BANK)
    return wsd


def table(count, first=0):
    numbers = range(first, first + count)
    return pyarrow.table(
        {
            "id": pyarrow.array(numbers, pyarrow.uint16()),
            "text": pyarrow.array(
                [None if n == 4 else f"{n} {TEXTS[n % 3]}" for n in numbers], pyarrow.string()
            ),
            "at": pyarrow.array(numbers, pyarrow.timestamp("ns", "UTC")),
            "price": pyarrow.array([decimal.Decimal("1.10")] * count, pyarrow.decimal128(3, 2)),
            "error": pyarrow.array([[datetime.date(2000, 1, 1)]] * count),
        }
    )


@pytest.fixture
def shards(tmp_path):
    (folder := tmp_path / "shards").mkdir()
    lines = [json.dumps({"id": n, "text": f"{n} {TEXTS[n % 3]}"}) for n in range(700)]
    (folder / "a.jsonl").write_text("\n".join([*lines[:5], "{broken", *lines[5:]]))
    (folder / "b.jsonl").write_text("")
    pyarrow.parquet.write_table(table(300), folder / "c.parquet")
    return folder


def test_parquet_keeps_its_columns_and_types(toy, tmp_path):
    pyarrow.parquet.write_table(given := table(600), source := tmp_path / "in.parquet")
    assert toy.annotate(source, tmp_path / "out.parquet").failed == 1
    toy.annotate(source, tmp_path / "out.jsonl")
    found = pyarrow.parquet.read_table(tmp_path / "out.parquet")
    assert found.column_names[4:] == ["input_error", "senses", "error"]
    own = found.select(range(5)).rename_columns(given.column_names)
    assert own.equals(pyarrow.parquet.read_table(source))
    rows = list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))
    assert found["senses"].to_pylist() == [row["senses"] for row in rows]
    assert rows[0]["price"] == "1.10"


def test_several_parquet_files_become_one_and_a_damaged_one_is_named(toy, cli, tmp_path):
    for name, first in (("a", 10), ("b", 20)):
        pyarrow.parquet.write_table(table(3, first), tmp_path / f"{name}.parquet")
    toy.annotate([tmp_path / "a.parquet", b := tmp_path / "b.parquet"], tmp_path / "out.parquet")
    found = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pydict()
    assert (found["id"], found["file"][-1]) == ([10, 11, 12, 20, 21, 22], str(b))
    b.write_bytes(b.read_bytes()[:-20])
    run = cli("annotate", b, "-e", BANK)
    assert (run.code, "b.parquet: this cannot be read as Parquet" in run.err) == (2, True)


def test_the_cluster_is_on_loopback_and_starts_no_reporter(ray):
    assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
    assert "dashboard" not in ray._private.worker._global_node.all_processes
    assert ray.get(ray.remote(lambda: os.environ["RAY_USAGE_STATS_ENABLED"]).remote()) == "0"


def test_a_folder_of_shards_comes_out_as_from_one_process(ray, toy, shards, tmp_path):
    errors = [], []
    (shards / "a.csv").write_text("author,year\nLee,1990\n")
    (shards / "a.parquet").write_text("not Parquet")
    alone = toy.annotate(shards, tmp_path / "alone", on_error=errors[0].append)
    assert toy.annotate(shards, tmp_path / "ray", ray="local", on_error=errors[1].append) == alone
    assert list(map(str, errors[1])) == list(map(str, errors[0])) != []
    assert len(alone.failed_files) == 2
    for shard in (shards / name for name in ("a.jsonl", "b.jsonl", "c.parquet")):
        assert (tmp_path / "ray" / shard.name).read_bytes() == (
            tmp_path / "alone" / shard.name
        ).read_bytes()


def test_documents_come_out_as_from_one_process_though_one_is_bad(ray, toy, write, tmp_path):
    (tmp_path / "in").mkdir()
    write("in/a.md", "We sat on the\n*bank*.\n")
    write("in/b.pdf", "not a PDF")
    outputs = tmp_path / "alone.jsonl", tmp_path / "ray.jsonl"
    for output, address in zip(outputs, (None, "local"), strict=True):
        assert toy.annotate(tmp_path / "in", output, unit="paragraph", ray=address).failed == 1
    assert outputs[0].read_bytes() == outputs[1].read_bytes()


def test_the_driver_opens_no_session(ray, cli, shards, exported, tmp_path, monkeypatch):
    command = "annotate", shards / "a.jsonl", "-m", exported, "-e"
    cli("teach", BANK, "-m", exported, "-o", tmp_path / "bank.wsd")
    expected = cli(*command, BANK)
    monkeypatch.setattr(onnxruntime, "InferenceSession", None)  # the workers keep theirs
    assert cli(*command, BANK).code == 2
    assert cli(*command, tmp_path / "bank.wsd", "--ray", "local").out == expected.out != ""


def test_the_device_is_asked_of_the_cluster_and_not_of_the_driver(ray, cli):
    if ray.cluster_resources().get("GPU"):
        pytest.skip("this machine has a GPU")
    run = cli("annotate", BANK, "-e", BANK, "--device", "cuda", "--ray", "local")
    assert run.code == 2
    assert "the Ray cluster has no GPU" in run.err


def test_a_driver_that_must_encode_does_so_on_its_cpu(toy, exported):
    driver = wsdmeta.Disambiguator.load(exported, device="cuda", for_ray=True)
    driver.teach_file(BANK)
    assert driver.predict(TEXTS[0]) == toy.predict(TEXTS[0]) != []


def test_a_killed_worker_loses_and_repeats_no_row(ray, toy, shards, tmp_path, monkeypatch):
    witness = tmp_path / "killed"

    class Mortal(ray_engine._Worker):
        def __call__(self, block):
            if b"300 Reeds" in block["data"] and not witness.exists():
                witness.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return super().__call__(block)

    monkeypatch.setattr(ray_engine, "_Worker", Mortal)
    toy.annotate(shards, tmp_path / "alone.jsonl")
    assert toy.annotate(shards, tmp_path / "ray.jsonl", ray="local").rows == 1001
    assert witness.exists()
    assert (tmp_path / "ray.jsonl").read_bytes() == (tmp_path / "alone.jsonl").read_bytes()


def test_cells_on_ray_equal_cells_in_turn(ray, toy_data, tmp_path):
    few = {"encoders": ["glove"], "methods": ["protonet", "fomaml"], "sizes": [4], "data": toy_data}
    on_ray = wsdmeta.reproduce_wsd("smoke", tmp_path / "ray", ray="local", **few)
    assert on_ray.cells == wsdmeta.reproduce_wsd("smoke", tmp_path / "alone", **few).cells
    assert [cell.state for cell in on_ray.cells] == ["done", "done"]


def test_an_address_with_no_cluster_is_refused_at_once():
    from wsdmeta.system.cluster import _reachable_host

    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(wsdmeta.WsdmetaError, match="nothing answers"):
            _reachable_host(f"127.0.0.1:{closed.getsockname()[1]}")
    with pytest.raises(wsdmeta.WsdmetaError, match="not the address"):
        _reachable_host("locl")


@pytest.mark.parametrize(
    ("arguments", "message"), [(["-"], "a pipe cannot"), ([BANK, "--resume"], "on one machine")]
)
def test_what_ray_cannot_do_is_refused(cli, tmp_path, arguments, message):
    run = cli("annotate", *arguments, "-e", BANK, "-o", tmp_path / "o.jsonl", "--ray", "local")
    assert (run.code, message in run.err) == (2, True)
