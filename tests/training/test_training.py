import json
import shutil
import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file

import wsdmeta
from standins import save_encoder, toy_examples, write_recipe
from wsdmeta.encoders.transformer import TransformerEncoder
from wsdmeta.example import Episode, Example
from wsdmeta.methods.checkpoint import build_method
from wsdmeta.spec.settings import ProtoNetSettings, TransformerSettings

USES = toy_examples("word0", each=3)
EPISODE = Episode("word0", tuple(x for n, x in enumerate(USES) if n % 3), tuple(USES[::3]))


def protonet(base, **settings):
    return build_method(
        TransformerSettings(base=str(base), frozen_layers=1), ProtoNetSettings(**settings)
    )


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


@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
@torch.no_grad()
def test_the_leave_one_out_loss_is_the_mean_of_episodes_with_one_query(tiny_base, distance):
    single = [Episode("", tuple(x for x in USES if x != use), (use,)) for use in USES]
    expected = protonet(tiny_base, distance=distance, scale=9).loss(single)
    found = protonet(tiny_base, distance=distance, scale=9, leave_one_out=True).loss([EPISODE])
    assert found.item() == pytest.approx(expected.item(), rel=1e-4)


def test_the_gradient_matches_finite_differences(tiny_base):
    method = protonet(tiny_base, scale=0.1)
    weight = method.encoder.layers[1].output.dense.weight
    method.loss([EPISODE]).backward()
    step, losses = 0.01 * weight.grad / weight.grad.norm(), []
    with torch.no_grad():
        for change in (step, -2 * step):
            weight += change
            losses.append(method.loss([EPISODE]).item())
    assert (losses[0] - losses[1]) / 0.02 == pytest.approx(weight.grad.norm().item(), rel=0.02)


def test_adapting_leaves_the_method_free_for_other_words(tiny_base):
    method = protonet(tiny_base)
    first = method.adapt(EPISODE.support)
    logits = first.logits(EPISODE.query)
    method.adapt(EPISODE.query)
    assert torch.equal(first.logits(EPISODE.query), logits)


@pytest.mark.parametrize(
    "architecture", ["bert", "mpnet", "roberta", "distilbert", "deberta-v2", "electra"]
)
@torch.no_grad()
def test_two_cached_stages_equal_one_pass_of_the_plain_model(tmp_path, architecture):
    import transformers

    base = save_encoder(tmp_path, architecture)
    encoder = TransformerEncoder(
        TransformerSettings(base=str(base), frozen_layers=1, adapter_rank=2)
    )
    plain, examples = (
        transformers.AutoModel.from_pretrained(base),
        [*USES[:2], Example("word1", (0, 5))],
    )
    expected = [
        plain(torch.tensor([p.tokens]))[0][0, p.first : p.last].mean(0)
        for p in map(encoder.windower.cut, examples)
    ]
    for _ in range(2):
        torch.testing.assert_close(
            encoder.encode(examples), torch.stack(expected), atol=1e-4, rtol=0
        )
