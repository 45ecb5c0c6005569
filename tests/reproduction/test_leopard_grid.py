"""The LEOPARD paper's grid, on toy tasks in the layout of its files."""

import json
import shutil
from collections import Counter
from statistics import fmean

import pytest
import torch

import wsdmeta
from standins import ROOT
from toy_tasks import write_glue, write_leopard
from wsdmeta.datasets.leopard import read_part
from wsdmeta.methods.tuning import head_logits
from wsdmeta.reproduction.leopard import files
from wsdmeta.reproduction.leopard.profile import LeopardProfile
from wsdmeta.reproduction.profile import read_profile


@pytest.fixture
def data(tmp_path_factory):
    return write_glue(write_leopard(tmp_path_factory.mktemp("tasks")))


def test_the_smoke_profile_runs_every_method_and_names_what_it_skips(cli, data, tmp_path):
    common = "reproduce", "leopard", "--profile", "smoke", "--data", data, "-o", tmp_path
    run = cli(*common)
    assert run.code == 0, run.err
    records = json.loads((tmp_path / "results.json").read_text())
    assert {r["method"] for r in records} == {*read_profile("paper", LeopardProfile).methods}
    assert {r["encoder"] for r in records} == {"random-transformer"}
    assert (tmp_path / "left-out-tasks.png").exists()
    assert "emotion_eval.json: this file is missing" in run.out
    for r in records:
        name = "{task}_{method}_k{k}_sample{sample}.jsonl".format(**r)
        rows = map(json.loads, (tmp_path / "predictions" / name).read_text().splitlines())
        assert r["accuracy"] == pytest.approx(
            fmean(x["gold"] == x["predicted"] for x in rows), abs=1e-5
        )
    header, mean, *_ = (
        line.split("|") for line in (tmp_path / "table.md").read_text("utf-8").splitlines()[::2]
    )
    averages = {name.strip(): cell.strip() for name, cell in zip(header, mean, strict=True)}
    expected = fmean(100 * r["accuracy"] for r in records if r["method"] == "leopard")
    assert averages["LEOPARD"].startswith(f"{expected:.1f}")
    assert averages["MT-BERT-reuse"] == ""  # it lacks some of the tasks
    assert (tmp_path / "accuracy-by-k.png").read_bytes().startswith(b"\x89PNG")
    empty = cli(*common, "--task", "disaster", "--k", 16, "--method", "bert")
    assert "disaster_train_0_16.json: this file is empty" in empty.out
    assert json.loads((tmp_path / "results.json").read_text()) == records


def test_every_method_runs_on_cuda(cuda, data, tmp_path):
    run = wsdmeta.reproduce_leopard("smoke", tmp_path, data=data, tasks=["scitail"], device=cuda)
    assert {(cell.state, cell.error) for cell in run.cells} == {("done", None)}


def test_each_file_is_read_once_however_many_cells_use_it(data, tmp_path, monkeypatch):
    def counting(data, task, part):
        reads[part] += 1
        return read_part(data, task, part)

    reads = Counter()
    monkeypatch.setattr(files, "read_part", counting)
    chosen = {"tasks": ["conll"], "methods": ["bert", "classify-default"], "samples": [0, 1]}
    run = wsdmeta.reproduce_leopard("smoke", tmp_path, data=data, device="cpu", **chosen)
    assert [cell.state for cell in run.cells] == ["done"] * 4
    assert reads == {"eval": 1, "train_0_4": 1, "train_1_4": 1}


def test_a_damaged_test_file_fails_its_own_cells_and_no_others(data, tmp_path):
    (data / "leopard/disaster/disaster_eval.json").write_text('[{"sentence1": ')
    chosen = {"tasks": ["conll", "disaster"], "methods": ["classify-default"]}
    run = wsdmeta.reproduce_leopard("smoke", tmp_path, data=data, device="cpu", **chosen)
    conll, disaster = run.cells
    assert (conll.state, disaster.state) == ("done", "failed")
    assert conll.accuracy > 0.8  # even random vectors tell the toy classes apart
    assert "disaster_eval.json, line 1" in disaster.error


def test_bfloat16_is_used_only_if_asked_for_and_never_mixed_with_other_results(
    data, write, tmp_path, monkeypatch
):
    def run(profile, output):
        chosen = {"tasks": ["conll"], "methods": ["bert"]}
        wsdmeta.reproduce_leopard(profile, tmp_path / output, data=data, device="cpu", **chosen)

    def recording(vectors, head):
        logits = head_logits(vectors, head)
        types.add(logits.dtype)
        return logits

    types = set()
    monkeypatch.setattr("wsdmeta.methods.multitask.head_logits", recording)
    monkeypatch.setattr("wsdmeta.reproduction.leopard.grid.has_bfloat16", lambda device: True)
    rounded = write("smoke.toml", 'extends = "smoke"\ntest_in_bfloat16 = true')
    run(rounded, "rounded")
    assert types == {torch.bfloat16}
    types.clear()
    run("smoke", "exact")
    assert types == {torch.float32}
    with pytest.raises(wsdmeta.WsdmetaError, match="other settings"):
        run(rounded, "exact")


def test_without_data_nothing_is_written(cli, tmp_path):
    run = cli(
        "reproduce", "leopard", "--profile", "cpu", "--data", tmp_path, "-o", tmp_path / "out"
    )
    assert (run.code, (tmp_path / "out").exists()) == (2, False)
    assert "wsdmeta data fetch leopard" in run.err


def committed_table(profile, folder):
    """The table of the committed results, which must have every cell of today's profile."""
    shutil.copy(ROOT / f"models/results/leopard-{profile}.json", folder / "results.json")
    run = wsdmeta.reproduce_leopard(profile, folder, data=folder, dry_run=True)
    lacking = {cell.task for cell in run.cells if cell.state != "done"}
    assert lacking <= {"emotion", "rating_electronics", "rating_kitchen"}  # with no test file
    return run.table


def not_in_the_docs(rows):
    page = (ROOT / "docs/research/leopard.md").read_text("utf-8")
    return [row for row in rows if f"| {' | '.join(row)} |" not in page]


def test_the_docs_show_each_methods_means_from_the_cpu_profiles_results(tmp_path):
    header, *rows = committed_table("cpu", tmp_path)
    means = [row for row in rows if row[0].endswith(("unseen kinds", "new domains"))]
    _, _, *methods = zip(header, *means, strict=True)
    assert (len(means), not_in_the_docs(methods)) == (6, [])


def test_the_docs_show_the_conll_profiles_result(tmp_path):
    _, row = committed_table("conll", tmp_path)
    assert not_in_the_docs([row]) == []
