"""The WSD paper's grid, and through it what both grids share."""

import json
import subprocess
import sys
import time
from collections import defaultdict
from statistics import fmean, stdev

import pytest
from filelock import FileLock

import wsdmeta
from wsdmeta import methods
from wsdmeta.metrics import macro_f1

FEW = "--encoder", "glove", "--method", "protonet,fomaml", "--size", 4


def results(folder):
    return json.loads((folder / "results.json").read_text())


@pytest.fixture
def reproduce(cli, toy_data, tmp_path):
    def run(*arguments, profile="smoke", output=tmp_path / "out"):
        common = "--profile", profile, "--data", toy_data, "-o", output, "--device", "cpu"
        return cli("reproduce", "wsd", *common, *arguments)

    return run


def test_the_smoke_profile_runs_every_method_and_encoder_on_semcor(cli, public_data, tmp_path):
    options = "--profile", "smoke", "--size", 4, "--data", public_data
    run = cli("reproduce", "wsd", *options, "-o", tmp_path)
    assert run.code == 0, run.err
    records = results(tmp_path)
    assert len(records) == 3 * 11 - 1
    assert {r["encoder"] for r in records} == {"glove-standin", "elmo-standin", "bert-standin"}
    assert str(tmp_path) not in json.dumps(records)


def test_every_method_and_encoder_runs_on_cuda(cuda, toy_data, tmp_path):
    run = wsdmeta.reproduce_wsd("smoke", tmp_path, data=toy_data, sizes=[4], device=cuda)
    assert {(cell.state, cell.error) for cell in run.cells} == {("done", None)}


def test_the_reports_agree_with_the_predictions(reproduce, tmp_path):
    run = reproduce(*FEW, "--seed", "0,1,2")
    folder = tmp_path / "out"
    scores = defaultdict(list)
    for record in results(folder):
        name = "{encoder}_{method}_size{support_size}_seed{seed}.jsonl".format(**record)
        words = defaultdict(list)
        for row in map(json.loads, (folder / "predictions" / name).read_text().splitlines()):
            assert row["text"][row["start"] : row["end"]] == row["word"]
            words[row["word"]].append((row["gold"], row["predicted"]))
        f1 = fmean(macro_f1(*zip(*pairs, strict=True)) for pairs in words.values())
        assert record["f1"] == pytest.approx(f1, abs=1e-5)
        scores[record["method"]].append(record["f1"])
    shown = f"{fmean(scores['fomaml']):.3f} ± {stdev(scores['fomaml']):.3f}"
    assert shown in run.out
    assert shown in (folder / "table.md").read_text("utf-8")
    assert shown.replace("±", r"$\pm$") in (folder / "table.tex").read_text("utf-8")
    (pair,) = json.loads((folder / "bootstrap.json").read_text())
    gap = fmean(scores[pair["first"]]) - fmean(scores[pair["second"]])
    assert pair["difference"] == pytest.approx(gap, abs=2e-4)
    for plot in ("f1-by-size.png", "f1-by-senses.png"):
        assert (folder / plot).read_bytes().startswith(b"\x89PNG")


def test_a_killed_grid_resumes_to_the_same_figures(reproduce, toy_data, write, tmp_path):
    longer = "steps = 60, validate_every = 20, checkpoint_every = 5, patience = 9"
    profile = write("p.toml", f'extends = "smoke"\n[[rules]]\ntraining = {{ {longer} }}')
    command = ["reproduce", "wsd", "--profile", profile, "--data", toy_data, "-o", tmp_path / "out"]
    state = tmp_path / "out/models/glove-standin_fomaml_size4_seed0/resume.safetensors"
    arguments = map(str, [*command, *FEW, "--device", "cpu"])
    with subprocess.Popen([sys.executable, "-m", "wsdmeta_cli", *arguments]) as process:
        while not state.exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    (finished,) = results(tmp_path / "out")
    reproduce(*FEW, profile=profile)
    reproduce(*FEW, profile=profile, output=tmp_path / "unbroken")
    assert finished in results(tmp_path / "out")
    resumed, unbroken = (results(tmp_path / name) for name in ("out", "unbroken"))
    assert [r | {"compute": 0} for r in resumed] == [r | {"compute": 0} for r in unbroken]


NEW_METHOD = """
from wsdmeta.methods.base import Classifier, Method, number_classes

class Rarest(Method):
    def adapt(self, support):
        labels, classes = number_classes(support, self.device)
        assert len(support) < 8, "a fault of the researcher's"
        return Classifier(labels, lambda query: -classes.bincount().expand(len(query), -1))
"""
NEW_PROFILE = """
extends = "smoke"
methods.rarest = "Rarest_sense"
[[rules]]
methods = ["rarest"]
method.kind = "rarest"
training.steps = 0
"""


def test_a_new_method_is_one_file_and_its_fault_stops_no_other_cell(
    reproduce, write, tmp_path, monkeypatch
):
    monkeypatch.setattr(methods, "__path__", [*methods.__path__, str(tmp_path)])
    write("rarest.py", NEW_METHOD)
    chosen = "--encoder", "glove,elmo", "--method", "rarest", "--size", "4,8"
    run = reproduce(*chosen, profile=write("mine.toml", NEW_PROFILE))
    assert run.code == 1
    assert "2 done, 2 failed" in run.err
    assert "a fault of the researcher's" in run.err
    assert "Traceback" not in run.err
    assert [r["support_size"] for r in results(tmp_path / "out")] == [4, 4]
    assert r"Rarest\_sense" in (tmp_path / "out/table.tex").read_text("utf-8")


def test_cells_that_were_tested_in_bfloat16_say_so_and_mix_with_no_others(
    reproduce, write, tmp_path
):
    profile = write("p.toml", 'extends = "smoke"\ntest_in_bfloat16 = true')
    assert reproduce(*FEW, profile=profile).code == 0
    assert [r["settings"]["test"]["bfloat16"] for r in results(tmp_path / "out")] == [True, True]
    run = reproduce(*FEW, profile=write("p.toml", 'extends = "smoke"'))
    assert "ran with test.bfloat16 = True" in run.err


def test_a_cell_that_another_process_holds_is_left_to_it(reproduce, tmp_path):
    reproduce(*FEW)
    with FileLock(tmp_path / "out/.locks/glove-standin_fomaml_size4_seed1"):
        assert "1 done, 1 running" in reproduce(*FEW, "--seed", 1).err


def test_without_weights_elmo_is_not_run_and_says_how_to_run_it(reproduce, tmp_path):
    run = reproduce("--encoder", "elmo", profile="cpu")
    assert (run.code, results(tmp_path / "out")) == (0, [])
    assert run.out.count("not run") == 11 * 3 + 1
    assert "--elmo DIR" in run.out


@pytest.mark.parametrize(("profile", "count"), [("smoke", 128), ("cpu", 196), ("paper", 640)])
def test_a_dry_run_estimates_the_time_and_writes_nothing(reproduce, tmp_path, profile, count):
    run = reproduce("--dry-run", profile=profile)
    assert f"{count} cells" in run.out
    assert "Estimate: " in run.out
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--method", "mamal"), 'there is no method "mamal"'),
        (("--size", "6"), "multiple of 4"),
        (("--seed", "x"), "whole numbers"),
        (("--encoder", "glove", "--method", "nearest"), "no such cell"),
        (("--elmo", "weights"), "only stand-ins"),
        ((*FEW, "--overlap"), "ran with data.overlap = False, not True"),
        (("--profile", "cpu"), "results of the smoke profile"),
        (("--profile", "gpu"), 'there is no profile "gpu"'),
    ],
)
def test_a_bad_request_changes_nothing(reproduce, tmp_path, arguments, message):
    reproduce("--encoder", "glove", "--method", "protonet", "--size", 4)
    before = results(tmp_path / "out")
    run = reproduce(*arguments)
    assert (run.code, results(tmp_path / "out")) == (2, before)
    assert message in run.err
