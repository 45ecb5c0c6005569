import json
import shutil
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file

import wsdmeta
from standins import WORDS, write_recipe
from toy_tasks import texts
from wsdmeta.methods.checkpoint import load_checkpoint


def test_meta_training_beats_the_frozen_encoder_on_unseen_words(
    cli, trained, tiny_base, toy_data, tmp_path
):
    cli(
        "episodes",
        "-o",
        tmp_path,
        "--data",
        toy_data,
        "--split",
        "benchmark",
        "--train-episodes",
        1,
    )
    before = {path: path.read_bytes() for path in trained.iterdir()}
    frozen, learned = (
        cli("evaluate", tmp_path / "test.jsonl", "-m", m, "--json") for m in (tiny_base, trained)
    )
    assert json.loads(frozen.out)["f1"] < 0.6 < 0.9 < json.loads(learned.out)["f1"]
    assert "used frozen, so its confidence and fit are uncalibrated" in frozen.err
    assert {path: path.read_bytes() for path in trained.iterdir()} == before


def test_a_killed_run_resumes_to_the_weights_of_an_unbroken_one(tiny_base, toy_data, tmp_path):
    # No frozen layer: those are batched differently after a kill, which changes their rounding.
    changes = "frozen_layers = 1", "dropout = true", "steps = 150", "steps = 60"
    recipe = write_recipe(tmp_path / "r.toml", tiny_base, *changes)
    output, whole = tmp_path / "run", tmp_path / "whole"
    wsdmeta.train(recipe, whole, data=toy_data, device="cpu")
    arguments = "train", recipe, "-o", output, "--data", toy_data
    command = sys.executable, "-m", "wsdmeta_cli", *arguments
    with subprocess.Popen([*command, "--device", "cpu"]) as process:
        while not (output / "resume.safetensors").exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    steps = []
    wsdmeta.train(
        recipe,
        output,
        data=toy_data,
        device="cpu",
        report=lambda _, n, total: total and steps.append(n),
    )
    assert steps[0] > 10
    resumed, unbroken = (load_file(folder / "weights.safetensors") for folder in (output, whole))
    torch.testing.assert_close(resumed, unbroken)


def test_training_on_a_folder_of_episodes_stops_early_when_validation_stalls(
    cli, tiny_base, toy_data, tmp_path
):
    cli("episodes", "-o", tmp_path / "episodes", "--data", toy_data, "--train-episodes", 9)
    recipe = write_recipe(
        tmp_path / "r.toml",
        tiny_base,
        *("[data]", '[data]\nepisodes = "episodes"', "2e-2", "1e-12\npatience = 2"),
        *("validate_every = 50", "validate_every = 2", "bfloat16 = false", "bfloat16 = true"),
    )
    run = cli("train", recipe, "-o", tmp_path / "run")
    assert "Stopped early" in run.out
    assert json.loads((tmp_path / "run/history.json").read_text())["step"] == 6


def test_a_recipe_trains_on_a_users_tables(tiny_base, write, tmp_path):
    for name, seed in (("a.csv", 0), ("b.csv", 1)):
        write(name, "text,label\n" + "".join(f"{x.text},{x.label}\n" for x in texts(3, 9, seed)))
    recipe = f"""
        encoder = {{ kind = "pooled", base = "{tiny_base.as_posix()}" }}
        method = {{ kind = "multitask", head_rate = 0.1 }}
        data = {{ tasks = ["a.csv"], validation_task = "b.csv", validation_episodes = 1 }}
        training = {{ steps = 20, episodes_per_step = 1, learning_rate = 3e-3 }}
    """
    assert wsdmeta.train(write("r.toml", recipe), tmp_path / "run", device="cpu").best.f1 > 0.8
    assert load_checkpoint(tmp_path / "run").settings.labels[0] == f"a.csv/{WORDS[0]}"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (("window = 8", "windw = 8"), "r.toml, line 5: encoder.windw"),
        (("steps = 150", "steps = -1"), "r.toml, line 13: training.steps"),
        (("steps = 150", "steps = "), "line 13"),
        (("frozen_layers = 1", "frozen_layers = 9"), "has 2 separate layers"),
        (("frozen_layers = 1", "frozen_layers = 2"), "nothing can train"),
        (("[method]", '[method]\nkind = "base"'), "Use one of leopard, majority, maml,"),
        (("[method]", '[method]\nkind = "maml"'), "r.toml, line 8: method.distance"),
        (("[encoder]", "format_version = 2\n[encoder]"), "Upgrade wsdmeta"),
    ],
)
def test_a_bad_recipe_is_explained(cli, tiny_base, toy_data, tmp_path, change, message):
    recipe = write_recipe(tmp_path / "r.toml", tiny_base, *change)
    run = cli("train", recipe, "-o", tmp_path / "run", "--data", toy_data)
    assert run.code == 2
    assert message in run.err


def test_a_run_is_never_mixed_with_another_recipes(cli, trained, tiny_base, tmp_path):
    run = shutil.copytree(trained, tmp_path / "run")
    other = write_recipe(tmp_path / "r.toml", tiny_base, "scale = 10", "scale = 5")
    assert "a different recipe" in cli("train", other, "-o", run).err
    assert "already exists" in cli("train", other, "-o", tiny_base).err


def test_a_missing_device_is_said_plainly(cli, trained, tmp_path):
    run = cli("train", trained.with_name("toy.toml"), "-o", tmp_path, "--device", "cuda:99")
    assert 'finds no device "cuda:99"' in run.err
