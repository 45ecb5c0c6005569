"""Training on a GPU, and using on either device what was trained."""

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import wsdmeta
from standins import TEST_WORDS, toy_examples, write_recipe
from toy_tasks import texts

pytestmark = pytest.mark.filterwarnings("ignore:.*uncalibrated")
USES = [(use.text, use.span) for use in toy_examples(TEST_WORDS[0], each=3)]


def vectors(model, device):
    return wsdmeta.Disambiguator.load(model, device=device).embed_many(USES)


@pytest.mark.parametrize("bfloat16", ["true", "false"])
def test_a_model_learns_there_and_exports_for_the_cpu(
    cuda, tiny_base, toy_data, tmp_path, bfloat16
):
    recipe = write_recipe(tmp_path / "r.toml", tiny_base, "false", bfloat16)
    run, exported = tmp_path / "run", tmp_path / "exported"
    assert wsdmeta.train(recipe, run, data=toy_data, device=cuda).best.f1 > 0.9
    assert wsdmeta.export(run, exported, data=toy_data).agreement > 0.99
    np.testing.assert_allclose(vectors(run, cuda), vectors(run, "cpu"), atol=1e-4)


def test_an_interrupted_run_resumes_to_the_weights_of_an_unbroken_one(
    cuda, tiny_base, toy_data, tmp_path
):
    def interrupt(message, step, steps):
        if message.startswith("Training") and step == 15:
            raise KeyboardInterrupt

    changes = "frozen_layers = 1", "dropout = true", "steps = 150", "steps = 20", "2e-2", "1e-3"
    recipe = write_recipe(tmp_path / "r.toml", tiny_base, *changes)
    broken, whole = tmp_path / "broken", tmp_path / "whole"
    with pytest.raises(KeyboardInterrupt):
        wsdmeta.train(recipe, broken, data=toy_data, device=cuda, report=interrupt)
    assert (broken / "resume.safetensors").exists()
    for folder in broken, whole:
        wsdmeta.train(recipe, folder, data=toy_data, device=cuda)
    resumed, unbroken = (load_file(folder / "weights.safetensors") for folder in (broken, whole))
    torch.testing.assert_close(resumed, unbroken, atol=1e-4, rtol=0)


def test_training_starts_from_an_export(cuda, exported, toy_data, write, tmp_path):
    lines = f'start = "{exported.as_posix()}"', "data.sources = { noad = 1 }"
    recipe = write("r.toml", "\n".join([*lines, "training = { steps = 1, learning_rate = 1e-9 }"]))
    wsdmeta.train(recipe, tmp_path / "run", data=toy_data, device=cuda)
    wsdmeta.export(tmp_path / "run", tmp_path / "adapted", data=toy_data)
    expected = vectors(exported, "cpu")
    np.testing.assert_allclose(vectors(tmp_path / "run", cuda), expected, atol=0.02)
    np.testing.assert_allclose(vectors(tmp_path / "adapted", "cpu"), expected, atol=0.02)


def test_a_frozen_encoder_gives_the_vectors_that_it_gives_on_the_cpu(cuda, tiny_base):
    np.testing.assert_allclose(vectors(tiny_base, cuda), vectors(tiny_base, "cpu"), atol=1e-4)


@pytest.mark.parametrize("trains", [False, True], ids=["sentence encoder", "leopard"])
def test_a_classifier_answers_as_it_does_on_the_cpu(cuda, tiny_base, write, tmp_path, trains):
    def answers(device):
        classifier = wsdmeta.TextClassifier.load(model, device=device)
        classifier.teach_file(table)
        return classifier.predict_many([x.text for x in texts(3, 2, seed=1)])

    table = write("a.csv", "text,label\n" + "".join(f"{x.text},{x.label}\n" for x in texts(3, 9)))
    model = tmp_path / "run" if trains else tiny_base
    recipe = f"""
        encoder = {{ kind = "pooled", base = "{tiny_base.as_posix()}", pooling = "mean" }}
        method = {{ kind = "leopard", steps = 1, tuning = [{{ shots = 9, steps = 2, batch = 2 }}] }}
        data = {{ tasks = ["a.csv"], validation_task = "a.csv", support_size = 8 }}
        training = {{ steps = 2, episodes_per_step = 1 }}
    """
    if trains:
        wsdmeta.train(write("r.toml", recipe), model, device=cuda)
    for found, expected in zip(answers(cuda), answers("cpu"), strict=True):
        assert found.predicted == expected.predicted
        assert found.confidence == pytest.approx(expected.confidence, abs=1e-3)
