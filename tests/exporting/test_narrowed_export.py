"""One export with budgets, a topic layer, a topic graph and its own scoring of terms."""

import json
import shutil
from contextlib import chdir

import numpy as np
import pytest
import torch
from msgspec.structs import replace

import wsdmeta
from retrace import retrace
from standins import ROOT, TEST_WORDS, toy_examples, write_corpora, write_recipe
from toy_prose import write_prose
from wsdmeta.encoders.hub import load_pretrained
from wsdmeta.example import Example
from wsdmeta.exporting import fitting_texts
from wsdmeta.exporting.model_folder import recalibrate
from wsdmeta.inference.loading import open_model
from wsdmeta.inference.scoring import normalised
from wsdmeta.methods.checkpoint import load_checkpoint
from wsdmeta.progress import silent
from wsdmeta.spec.manifest import read_manifest
from wsdmeta.spec.settings import Partner
from wsdmeta.training.recipe import read_recipe

EXPORT = """\
[export]
budgets = [[1, 6]]
packing = "compressed"
term_case_weight = 3
topic = {{ teacher = "{base}", texts = 200, weight = 0.1, term_weight = 0.2, graph = {{}} }}
[data]"""
USES = [use for word in TEST_WORDS for use in toy_examples(word, 4)]
ROUNDING = 0.05
"""More than the `error` that bytes cause, and less than narrowing does."""


@pytest.fixture(scope="module")
def data(tmp_path_factory, toy_data):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wsdmeta.exporting.fitting_texts.TERMS", {"craft": 10})
        patch.setattr("wsdmeta.exporting.calibration.DRAWS", 2)
        yield write_prose(write_corpora(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="module")
def recipe(tmp_path_factory, tiny_base):
    settings = EXPORT.format(base=tiny_base.as_posix())
    return write_recipe(tmp_path_factory.mktemp("recipe") / "r.toml", tiny_base, "[data]", settings)


@pytest.fixture(scope="module")
def narrowed(recipe, trained, data):
    run = shutil.copytree(trained, recipe.with_name("run"))
    wsdmeta.train(recipe, run)
    assert wsdmeta.export(run, run.with_name("exported"), data=data).agreement > 0.99
    return run.with_name("exported")


def error(found, expected):
    """As a share of how far the vectors are from their mean."""
    return np.linalg.norm(found - expected) / np.linalg.norm(expected - expected.mean(0))


def senses(model):
    wsd = wsdmeta.Disambiguator.load(model)
    wsd.teach("word0", {"a": "filler1 cue0 [word0] filler2", "b": "filler1 cue1 [word0] filler2"})
    found = wsd.predict_many(["cue0 filler5 word0 filler7", "filler3 word0 cue1"])
    return [use.sense for (use,) in found]


def test_it_tells_senses_apart_and_scores_terms_in_their_own_way(narrowed):
    assert senses(narrowed) == ["a", "b"]
    scoring = json.loads((narrowed / "config.json").read_text())["scoring"]
    assert (scoring["topic_weight"], scoring["terms"]["topic_weight"]) == (0.1, 0.2)
    assert scoring["fit"] != scoring["terms"]["fit"]
    assert scoring["case_weight"] != scoring["terms"]["case_weight"] == 3


@torch.no_grad()
def test_read_in_full_it_differs_from_torch_by_rounding_alone(narrowed, trained):
    expected = load_checkpoint(trained).encoder.encode(USES).numpy()
    model = open_model(narrowed, 1, silent)
    in_full, within_budgets = (model.embed(USES, in_full=full)[:, :32] for full in (True, False))
    assert error(in_full, expected) < ROUNDING < error(within_budgets, expected)


@torch.no_grad()
def test_with_a_unit_for_each_row_it_is_as_near_to_torch_as_a_plain_export_is(
    narrowed, exported, trained, data, tmp_path, monkeypatch
):
    """A plain export has such units. One that a layer's rows share is faster, and coarser."""
    monkeypatch.setattr("wsdmeta.exporting.fusing.WIDEST_REACH", 0)
    wsdmeta.export(narrowed.with_name("run"), tmp_path / "by-row", data=data)
    expected = load_checkpoint(trained).encoder.encode(USES).numpy()
    plain = open_model(exported, 1, silent).embed(USES)
    fused = open_model(tmp_path / "by-row", 1, silent).embed(USES, in_full=True)[:, :32]
    assert error(fused, expected) < 1.5 * error(plain, expected) < ROUNDING


@torch.no_grad()
def test_a_target_with_a_capital_gets_the_teachers_topic_of_its_context(narrowed, tiny_base):
    model = open_model(narrowed, 1, silent).cached(True)
    texts = [f"cue{n % 2} word0 filler{n}" for n in range(8)]
    lower = [Example(text, (5, 10)) for text in texts]
    upper = [Example(text.replace("word", "Word"), (5, 10)) for text in texts]
    estimated, exact = np.split(model.embed(lower + upper), 2)
    teacher = load_pretrained(str(tiny_base), None)
    ids = torch.tensor([teacher.tokenizer.encode(text.replace("word0", "")).ids for text in texts])
    wanted = teacher.model(input_ids=ids)[0].mean(1).numpy()
    width = wanted.shape[1]
    assert np.array_equal(estimated[:, :-width], exact[:, :-width])  # both budgets hold it all
    assert np.abs(exact[:, -width:] - wanted).max() < 0.05
    assert np.abs(estimated[:, -width:] - wanted).max() > 0.5
    from_the_cache = open_model(narrowed, 1, silent).cached(True)
    assert np.array_equal(from_the_cache.embed(lower + upper), [*estimated, *exact])
    assert np.array_equal(open_model(narrowed, 1, silent).embed(upper[:1])[0], exact[0])


def test_recalibrating_gives_the_scoring_that_exporting_gave(narrowed, recipe, data, tmp_path):
    folder = shutil.copytree(narrowed, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    stale = config | {"scoring": config["scoring"] | {"scale": 1.0, "terms": None}}
    (folder / "config.json").write_text(json.dumps(stale))
    recalibrate(folder, read_recipe(recipe), data, silent)
    assert json.loads((folder / "config.json").read_text()) == config


def test_without_the_corpora_for_terms_calibration_goes_on_with_a_warning(recipe, toy_data):
    with pytest.warns(wsdmeta.WsdmetaWarning, match="less well calibrated"):
        assert fitting_texts.calibration_uses(read_recipe(recipe), toy_data).uses


def test_a_model_that_is_adapted_from_it_starts_from_its_weights_and_budgets(narrowed, write, data):
    recipe = write("more.toml", f'start = "{narrowed.as_posix()}"\ntraining.steps = 0\n')
    assert read_recipe(recipe).export.budgets == ((1, 6),)
    wsdmeta.train(recipe, recipe.with_name("run"), data=data, device="cpu")
    with pytest.warns(wsdmeta.WsdmetaWarning, match="uncalibrated"):
        found = open_model(recipe.with_name("run"), 1, silent).embed(USES)
    expected = open_model(narrowed, 1, silent).embed(USES, in_full=True)[:, :32]
    assert error(found, expected) < ROUNDING


@pytest.mark.filterwarnings("ignore:.*uncalibrated")
def test_a_model_that_is_adapted_from_a_partnered_one_keeps_the_partner(write, tmp_path, data):
    folder = shutil.copytree(ROOT / "tests/stored/version3/partnered", tmp_path / "partnered")
    shutil.copytree(ROOT / "tests/stored/version1/base", tmp_path / "base")
    recipe = write("more.toml", 'start = "partnered"\ntraining.steps = 0\n')
    with chdir(tmp_path):
        wsdmeta.train(recipe, "run", data=data, device="cpu")
        wsdmeta.export("run", "adapted", data=tmp_path)
    found, expected = (open_model(x, 1, silent).embed(USES) for x in (tmp_path / "adapted", folder))
    np.testing.assert_allclose(found, expected, atol=0.02)


def test_a_run_can_start_from_a_checkpoint_or_from_a_recipe_that_trains_first(
    tiny_base, toy_data, tmp_path
):
    def weights(name, steps, start=""):
        changes = "[encoder]", f"{start}\n[encoder]", "steps = 150", f"steps = {steps}"
        recipe = write_recipe(tmp_path / f"{name}.toml", tiny_base, *changes)
        wsdmeta.train(recipe, tmp_path / name, data=toy_data, device="cpu")
        return (tmp_path / name / "weights.safetensors").read_bytes()

    first = weights("first", 30)
    assert weights("untrained", 0) != first
    assert weights("second", 0, 'start = "first"') == first
    assert weights("third", 0, 'start = "first.toml"') == first


def test_tracing_again_keeps_the_weights_and_can_add_a_partner(narrowed, recipe, data, tmp_path):
    folder = shutil.copytree(narrowed, tmp_path / "model")
    for name in ("topic.onnx", "topic.onnx.data.zst"):  # a partner brings its own topic
        (folder / name).unlink()
    manifest = read_manifest(narrowed)
    files = {name: sum_ for name, sum_ in manifest.files.items() if "topic" not in name}
    replace(manifest, files=files).write(folder)
    identity = open_model(folder, 1, silent).identity
    retrace(folder, replace(read_recipe(recipe).export, partner=Partner(weight=0.5)))

    retraced = read_manifest(folder)
    assert retraced.same_weights_as == identity
    assert retraced.files["model.onnx.data.zst"] == files["model.onnx.data.zst"]
    own, partners, topic = np.split(open_model(folder, 2, silent).embed(USES), [32, 800], 1)
    before = open_model(narrowed, 1, silent).embed(USES)[:, :32]
    default = open_model("default", 1, silent).embed(USES)
    assert error(own, normalised(before)) < ROUNDING
    np.testing.assert_allclose(partners, 0.5 * normalised(default[:, :768]), atol=1e-6)
    assert np.array_equal(topic, default[:, 768:])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("[export]\nbudgets = [[0, 4]]", "line 11: export.budgets"),
        ("[export]\nbudgets = [12, 8]", "expected `array`"),
        ("[export]\npartner = {}", "takes the partner's topic"),
        ('[distillation]\ntopic_teacher = "x"', "narrow it with `budgets`"),
    ],
)
def test_a_recipe_that_cannot_be_exported_is_refused_before_training(
    tiny_base, tmp_path, settings, message
):
    recipe = write_recipe(tmp_path / "r.toml", tiny_base, "[data]", f"{settings}\n[data]")
    with pytest.raises(wsdmeta.WsdmetaError, match=message):
        read_recipe(recipe)
