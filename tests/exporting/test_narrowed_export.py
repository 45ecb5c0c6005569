"""One export with budgets, a topic layer, a topic graph and its own scoring of terms."""

import json
import shutil

import numpy as np
import pytest
import torch
from msgspec.structs import replace

import wsdmeta
from retrace import retrace
from standins import TEST_WORDS, toy_examples, write_corpora, write_recipe
from toy_prose import write_prose
from wsdmeta.encoders.hub import load_pretrained
from wsdmeta.example import Example
from wsdmeta.exporting import fitting_texts
from wsdmeta.exporting.model_folder import recalibrate
from wsdmeta.inference.loading import open_model
from wsdmeta.inference.scoring import normalised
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
USES = toy_examples(TEST_WORDS[0], 4)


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


def test_read_in_full_it_gives_the_vectors_of_a_plain_export(narrowed, exported):
    plain = open_model(exported, 1, silent).embed(USES)
    model = open_model(narrowed, 1, silent)
    in_full, within_budgets = (model.embed(USES, in_full=full)[:, :32] for full in (True, False))
    np.testing.assert_allclose(in_full, plain, atol=0.05)
    assert np.abs(within_budgets - plain).max() > 0.1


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
    assert np.array_equal(estimated[:, :-width], exact[:, :-width])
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
    np.testing.assert_allclose(found, expected, atol=0.05)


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
    np.testing.assert_allclose(own, normalised(before), atol=1e-3)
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
