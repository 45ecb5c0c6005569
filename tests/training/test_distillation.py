import json
import shutil
from random import Random

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import wsdmeta
from standins import TEST_WORDS, save_encoder, toy_examples, write_corpora
from toy_prose import write_prose
from wsdmeta.encoders.hub import load_pretrained
from wsdmeta.encoders.readers import ReaderEncoder
from wsdmeta.example import Episode, Example
from wsdmeta.exporting.model_folder import recalibrate
from wsdmeta.inference.loading import open_model
from wsdmeta.methods.checkpoint import build_method, load_checkpoint, save_checkpoint
from wsdmeta.progress import silent
from wsdmeta.spec.pieces import Windower
from wsdmeta.spec.settings import ProtoNetSettings, ReaderSettings, TransformerSettings
from wsdmeta.training.distillation import contrast
from wsdmeta.training.distillation_data import as_tensors, cut_windows
from wsdmeta.training.recipe import read_recipe
from wsdmeta.training.teachers import TargetTeacher

RECIPE = """\
[encoder]
kind = "readers"
base = "{base}"
full_layers = 1
readers = 1
feed_forward = 48
window = 12
[method]
distance = "cosine"
scale = 10
[data]
sources = {{ noad = 3, craft = 1 }}
[training]
steps = {steps}
episodes_per_step = 3
learning_rate = 1e-2
validate_every = 1000
checkpoint_every = 2
bfloat16 = false
[distillation]
teacher = "{teacher}"
topic_teacher = "{base}"
texts = {{ craft = 1, wiktionary = 1, noad = 1 }}
texts_per_step = 4
contrast = 0.3
[export]
packing = "compressed"
term_case_weight = 3
topic = {{ weight = 0.1, term_weight = 0.2, graph = {{}} }}
"""


def write_recipe(path, base, teacher, steps):
    path.write_text(RECIPE.format(base=base.as_posix(), teacher=teacher.as_posix(), steps=steps))
    return path


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_prose(write_corpora(tmp_path_factory.mktemp("data")))


@pytest.fixture(scope="module")
def student(tmp_path_factory, tiny_base, trained, data):
    folder = tmp_path_factory.mktemp("student")
    recipe = write_recipe(folder / "student.toml", tiny_base, trained, 200)
    wsdmeta.train(recipe, folder / "run", data=data, device="cpu")
    return folder / "run"


@pytest.fixture(scope="module")
def exported_student(student, data):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wsdmeta.exporting.fitting_texts.TERMS", {"craft": 10})
        patch.setattr("wsdmeta.exporting.calibration.DRAWS", 2)
        assert wsdmeta.export(student, student.with_name("exported"), data=data).agreement > 0.99
        yield student.with_name("exported")


@torch.no_grad()
def likeness(student, teacher):
    """The mean cosine of their centred vectors, on a word that neither trained on."""
    examples = toy_examples(TEST_WORDS[0], 10, seed=1)
    found, wanted = (load_checkpoint(run).encoder.encode(examples) for run in (student, teacher))
    return torch.cosine_similarity(found - found.mean(0), wanted - wanted.mean(0)).mean()


def test_a_student_imitates_its_teacher(student, trained):
    assert likeness(student, trained) > 0.8


def test_a_student_imitates_its_teacher_on_cuda(cuda, tiny_base, trained, data, tmp_path):
    recipe = write_recipe(tmp_path / "student.toml", tiny_base, trained, 200)
    recipe.write_text(recipe.read_text().replace("bfloat16 = false", "bfloat16 = true"))
    wsdmeta.train(recipe, tmp_path / "run", data=data, device=cuda)
    assert likeness(tmp_path / "run", trained) > 0.8


def test_an_exported_student_tells_senses_apart_and_scores_terms_in_their_own_way(exported_student):
    wsd = wsdmeta.Disambiguator.load(exported_student)
    wsd.teach("word0", {"a": "filler1 cue0 [word0] filler2", "b": "filler1 cue1 [word0] filler2"})
    found = wsd.predict_many(["cue0 filler5 word0 filler7", "filler3 word0 cue1"])
    assert [use.sense for (use,) in found] == ["a", "b"]
    scoring = json.loads((exported_student / "config.json").read_text())["scoring"]
    assert (scoring["topic_weight"], scoring["terms"]["topic_weight"]) == (0.1, 0.2)
    assert scoring["fit"] != scoring["terms"]["fit"]
    assert scoring["case_weight"] != scoring["terms"]["case_weight"] == 3


def test_a_sentences_targets_share_one_reading_and_get_the_vectors_that_they_get_alone(
    exported_student, monkeypatch
):
    model = open_model(exported_student, 1, silent)
    text = "cue0 word0 word1 word2"
    windows = [model.cut(Example(text, (start, start + 5))) for start in (5, 11, 17)]
    alone = [dict(model.encode([window], map))[window] for window in windows]
    dict(model.encode(windows[:2], map))  # the model's first use also probes its graph
    run = model.session.run
    rows = []
    monkeypatch.setattr(model.session, "run", lambda _, x: rows.append(len(x["ids"])) or run(_, x))
    together = dict(model.encode(windows, map))
    assert rows == [1]
    assert np.array_equal([together[window] for window in windows], alone)


@torch.no_grad()
def test_a_target_with_a_capital_gets_the_teachers_topic_of_its_context(
    exported_student, tiny_base
):
    model = open_model(exported_student, 1, silent).cached(True)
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
    from_the_cache = open_model(exported_student, 1, silent).cached(True)
    assert np.array_equal(from_the_cache.embed(lower + upper), [*estimated, *exact])
    assert np.array_equal(open_model(exported_student, 1, silent).embed(upper[:1])[0], exact[0])


def test_recalibrating_an_export_gives_the_scoring_that_exporting_gave(
    exported_student, student, data, tmp_path
):
    folder = shutil.copytree(exported_student, tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    stale = config | {"scoring": config["scoring"] | {"scale": 1.0, "terms": None}}
    (folder / "config.json").write_text(json.dumps(stale))
    recalibrate(folder, read_recipe(student.with_name("student.toml")), data, silent)
    assert json.loads((folder / "config.json").read_text()) == config


def test_a_recipe_trains_its_teacher_first_and_an_interrupted_run_ends_as_an_unbroken_one(
    tiny_base, trained, data, tmp_path
):
    teacher = tmp_path / "teacher.toml"
    teacher.write_text(
        trained.with_name("toy.toml").read_text().replace("steps = 150", "steps = 3")
    )
    recipe = write_recipe(tmp_path / "student.toml", tiny_base, teacher, 6)

    def interrupt(doing, done, total):
        if (done, total) == (5, 6):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wsdmeta.train(recipe, tmp_path / "broken", data=data, device="cpu", report=interrupt)
    assert (tmp_path / "broken/teacher/config.json").exists()
    for name in ("broken", "unbroken"):
        wsdmeta.train(recipe, tmp_path / name, data=data, device="cpu")
    resumed = load_file(tmp_path / "broken/weights.safetensors")
    for name, weight in load_file(tmp_path / "unbroken/weights.safetensors").items():
        assert torch.equal(resumed[name], weight), name


def test_with_no_teacher_readers_learn_from_labels_and_a_run_can_start_from_another(
    tiny_base, data, tmp_path
):
    def train(name, steps, first_line="", loss="label_loss = 1"):
        text = RECIPE.replace('\nteacher = "{teacher}"', "").replace("contrast = 0.3", loss)
        recipe = tmp_path / f"{name}.toml"
        recipe.write_text(first_line + text.format(base=tiny_base.as_posix(), steps=steps))
        wsdmeta.train(recipe, tmp_path / name, data=data, device="cpu")
        examples = tuple(toy_examples(TEST_WORDS[0], 10, seed=1))
        episode = Episode(TEST_WORDS[0], examples[::2], examples[1::2])
        return load_checkpoint(tmp_path / name).loss([episode]).item()

    with pytest.raises(wsdmeta.WsdmetaError, match="nothing to learn from"):
        train("aimless", 1, loss="")
    trained = train("trained", 100)
    assert trained < train("untrained", 0) / 2
    assert train("further", 0, 'start = "trained"\n') == trained


def test_a_teacher_that_shares_frozen_layers_gives_what_it_gives_alone(tiny_base, tmp_path):
    base = str(tiny_base)
    settings = TransformerSettings(base=base, frozen_layers=1)
    save_checkpoint(teacher := build_method(settings, ProtoNetSettings()), tmp_path)
    student = ReaderEncoder(
        ReaderSettings(base=base, full_layers=1, readers=1, freeze_full_layers=True)
    )
    examples = toy_examples("word0", 2)
    episode = Episode("word0", tuple(examples), ())
    windows = cut_windows([episode], [], student.windower, 1, Random(0))
    (batch,) = as_tensors(windows, 0, torch.device("cpu"))
    shared = TargetTeacher(tmp_path, 1, student, torch.float32)
    assert shared.same_lower_layers
    found = shared.read(batch, student.network.full_layers(batch.ids, batch.mask))
    assert torch.allclose(found[:, 0], teacher.encoder.encode(examples)[batch.numbers], atol=1e-4)


def test_unsuitable_teachers_and_a_student_of_another_kind_are_refused(
    tiny_base, trained, data, tmp_path, cli
):
    wider = save_encoder(tmp_path / "wider", hidden_size=48, intermediate_size=64)
    recipe = write_recipe(tmp_path / "student.toml", wider, trained, 1)
    assert "the same base" in cli("train", recipe, "-o", tmp_path / "a", "--data", data).err
    recipe = write_recipe(tmp_path / "student.toml", tiny_base, trained, 1)
    recipe.write_text(recipe.read_text().replace("window = 12", "topic_width = 7"))
    assert "Set topic_width" in cli("train", recipe, "-o", tmp_path / "b", "--data", data).err
    text = recipe.read_text()
    recipe.write_text(f'[encoder]\nbase = "x"\n{text[text.index("[method]") :]}')
    assert "only readers can be distilled" in cli("train", recipe, "-o", tmp_path / "c").err


def test_no_form_of_a_held_out_lemma_becomes_a_target(tiny_base):
    windower = Windower(load_pretrained(str(tiny_base), None).tokenizer, 48)
    episode = Episode("zebra", (Example("The zebra broke pebbles.", (4, 9)),), ())
    texts = ["Banks of reeds, an apple and cells."]
    windows = cut_windows([episode], texts, windower, 8, Random(0))
    assert [[word.text for word in window.targets] for window in windows] == [
        ["zebra", "pebbles"],
        ["reeds"],
    ]
    for window in windows:
        for word in window.targets:
            pieces = window.tokens[word.first : word.last]
            assert windower.tokenizer.decode(pieces) == word.text


def test_the_contrast_is_the_divergence_between_rankings_of_one_words_other_uses():
    found, wanted = torch.randn(2, 4, 5, generator=torch.Generator().manual_seed(0))
    words = torch.tensor([7, 8, 7, 7])

    def ranking(vectors):
        cosines = torch.cosine_similarity(vectors[0], vectors[2:], dim=-1)
        return torch.distributions.Categorical(logits=15 * cosines)

    divergences = contrast(found, wanted, words)
    expected = torch.distributions.kl_divergence(ranking(wanted), ranking(found))
    assert divergences[0].item() == pytest.approx(expected.item(), abs=1e-4)
    assert divergences[1] == 0  # the only use of its word
