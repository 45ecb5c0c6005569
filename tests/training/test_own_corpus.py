"""Training on a user's labelled file, from a base encoder or from an exported model."""

import json
import shutil
from random import Random

import numpy as np
import pytest

import wsdmeta
from standins import CUES, ROOT, toy_examples, toy_uses, write_recipe
from wsdmeta.datasets.episode_files import read_episodes
from wsdmeta.exporting import calibration
from wsdmeta.system.files import sha256
from wsdmeta.training.corpora import TrainingCorpora
from wsdmeta.training.curriculum import load_curriculum
from wsdmeta.training.labelled_corpus import corpus_split
from wsdmeta.training.recipe import read_recipe

SOURCES = "sources = { noad = 3, wordnet = 1, pseudowords = 1 }"
FEWEST_WORDS, FEWEST_USES = calibration.FEWEST_WORDS, calibration.FEWEST_USES  # before any patch
MANY_WORDS = [f"w{n}" for n in range(70)]


def table(words, heading="word,sense,text", each=10):
    """Every word's senses have the same few names."""
    rows = (
        f"{word},{CUES[sense]},{' '.join([*before, f'[{word}]', *after])}\n"
        for word, sense, before, after in toy_uses(words, each)
    )
    return f"{heading}\n{''.join(rows)}"


def vectors(model):
    uses = [(use.text, use.span) for use in toy_examples("word0", each=3)]
    return wsdmeta.Disambiguator.load(model).embed_many(uses)


def adapting(write, start, words, more=""):
    write("own.csv", table(words, each=8))
    lines = f"start = {json.dumps(str(start))}", 'data.corpus.file = "own.csv"', more
    return write("adapt.toml", "\n".join(lines))


def test_a_labelled_file_is_split_by_word_as_a_recipe_splits_it(cli, tiny_base, write, tmp_path):
    corpus = write("own.csv", table(MANY_WORDS[:20]))
    run = cli("episodes", "--corpus", corpus, "-o", tmp_path / "out", "--train-episodes", 20)
    assert run.code == 0, run.err
    words = json.loads((tmp_path / "out/words.json").read_text())
    parts = "train", "validation", "test"
    assert [len(words[part]) for part in parts] == [12, 3, 5]
    assert sorted(word for part in parts for word in words[part]) == sorted(MANY_WORDS[:20])
    for part in parts:
        episodes = read_episodes(tmp_path / f"out/{part}.jsonl")
        assert {x.target for e in episodes for x in e.support + e.query} <= set(words[part])
    recipe = write_recipe(tmp_path / "r.toml", tiny_base, SOURCES, 'corpus.file = "own.csv"')
    split = corpus_split(read_recipe(recipe).data).split
    assert [list(getattr(split, part)) for part in parts] == [words[part] for part in parts]


def test_pseudowords_mix_the_training_words_with_those_of_one_sense(tiny_base, write, tmp_path):
    lone = "".join(f"lone,only,[lone] filler{n}\n" for n in range(3))
    write("own.csv", table(MANY_WORDS[:20]) + lone)
    path = write_recipe(tmp_path / "r.toml", tiny_base, SOURCES, 'corpus.file = "own.csv"')
    recipe = read_recipe(path)
    curriculum = load_curriculum(recipe, TrainingCorpora(None))
    episodes = [curriculum.sample(Random(n), n) for n in range(200)]
    origins = [{x.label.partition("/")[0] for x in e.support + e.query} for e in episodes]
    assert set().union(*origins) == {"lone", *corpus_split(recipe.data).split.train}
    assert 140 < sum(len(words) > 1 for words in origins) < 180
    assert all(len({x.target for x in e.support + e.query}) == 1 for e in episodes)


def test_a_pseudoword_is_sometimes_taught_by_the_definition_of_a_sense(tiny_base, write, tmp_path):
    words = MANY_WORDS[:20]
    defined = "".join(f"{word},{cue},,meaning {cue}\n" for word in words for cue in CUES)
    write("own.csv", table(words, "word,sense,text,definition") + defined)
    settings = 'corpus = { file = "own.csv", pseudoword_share = 1 }'
    recipe = read_recipe(write_recipe(tmp_path / "r.toml", tiny_base, SOURCES, settings))
    curriculum = load_curriculum(recipe, TrainingCorpora(None))
    episodes = [curriculum.sample(Random(n), n) for n in range(50)]
    taught = [(e.name, x) for e in episodes for x in e.support if "meaning" in x.text]
    assert 60 < len(taught) < 100  # 40% of the 200 senses
    assert all(x.text == f"{name}: meaning {x.label.partition('/')[2]}" for name, x in taught)
    assert not any("meaning" in x.text for e in episodes for x in e.query)


def test_two_words_senses_stay_apart_though_they_have_one_name(write, tmp_path):
    corpus = write("own.csv", table(MANY_WORDS[:20]))
    wsdmeta.make_episodes(tmp_path / "out", corpus=corpus, train_episodes=20)
    for episode in read_episodes(tmp_path / "out/train.jsonl"):
        pairs = {(x.label, x.target) for x in episode.support}
        assert len(pairs) == len(dict(pairs)) > 2


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_episodes(cli, write, tmp_path):
    plain = write("own.csv", table(MANY_WORDS[:8]))
    (tmp_path / "saved").mkdir()
    text = table(MANY_WORDS[:8], "Lemme,Sens,Phrase").replace(",", ";").replace("\n", "\r\n")
    saved = write("saved/own.csv", text, "utf-8-sig")
    columns = "--column", "word=Lemme", "--column", "sense=Sens", "--column", "text=Phrase"
    for corpus, output, options in ((plain, "a", ()), (saved, "b", columns)):
        cli(
            "episodes", "--corpus", corpus, "-o", tmp_path / output, "--train-episodes", 5, *options
        )
    assert (tmp_path / "a/test.jsonl").read_text() == (tmp_path / "b/test.jsonl").read_text()


def test_a_file_with_too_few_words_is_refused(cli, write, tmp_path):
    run = cli("episodes", "--corpus", write("own.csv", table(["a1", "b1"])), "-o", tmp_path / "out")
    assert (run.code, (tmp_path / "out").exists()) == (2, False)
    assert "own.csv: training needs 4 words that have uses of several senses" in run.err


@pytest.mark.filterwarnings("ignore:.*uncalibrated")
def test_a_recipe_learns_from_the_file_what_helps_on_its_test_words(tiny_base, write, tmp_path):
    corpus = write("own.csv", table(MANY_WORDS[:20]))
    recipe = write_recipe(tmp_path / "r.toml", tiny_base, SOURCES, 'corpus.file = "own.csv"')
    wsdmeta.train(recipe, tmp_path / "run", device="cpu")
    wsdmeta.make_episodes(tmp_path / "out", corpus=corpus, train_episodes=1)
    frozen, learned = (
        wsdmeta.Disambiguator.load(model).evaluate(tmp_path / "out/test.jsonl").f1
        for model in (tiny_base, tmp_path / "run")
    )
    assert frozen + 0.2 < learned


def test_training_starts_from_an_exports_own_weights_and_outlives_it(
    cli, exported, write, tmp_path
):
    start = shutil.copytree(exported, tmp_path / "start")
    recipe = adapting(write, start, MANY_WORDS, "training = { steps = 1, learning_rate = 1e-9 }")
    run = cli("train", recipe, "-o", tmp_path / "run", "--export", tmp_path / "adapted")
    assert (run.code, "uncalibrated" in run.err) == (0, False)
    history = json.loads((tmp_path / "run/history.json").read_text())
    assert [validation["step"] for validation in history["validations"]] == [0, 1]
    shutil.rmtree(start)
    expected = vectors(exported)
    np.testing.assert_allclose(vectors(tmp_path / "adapted"), expected, atol=0.02)
    with pytest.warns(wsdmeta.WsdmetaWarning, match="uncalibrated"):
        np.testing.assert_allclose(vectors(tmp_path / "run"), expected, atol=0.02)


def test_an_export_with_too_little_to_calibrate_on_says_so_then_and_whenever_it_is_used(
    cli, exported, write, tmp_path, monkeypatch
):
    monkeypatch.setattr(calibration, "FEWEST_WORDS", FEWEST_WORDS)
    monkeypatch.setattr(calibration, "FEWEST_USES", FEWEST_USES)
    recipe = adapting(write, exported, MANY_WORDS[:8], "training.steps = 1")
    run = cli("train", recipe, "-o", tmp_path / "run", "--export", tmp_path / "adapted")
    assert run.code == 0
    assert "uncalibrated: that needs 200 uses of 10 validation words" in run.err
    with pytest.warns(wsdmeta.WsdmetaWarning, match="too little validation data"):
        vectors(tmp_path / "adapted")


def test_a_checkpoint_whose_origin_was_swapped_is_refused(exported, write, tmp_path):
    recipe = adapting(write, exported, MANY_WORDS[:8], "training.steps = 1")
    wsdmeta.train(recipe, tmp_path / "run", device="cpu")
    origin = tmp_path / "run/origin"
    before = sha256(origin / "model.onnx")
    graph = (origin / "model.onnx").read_bytes().replace(b"pytorch", b"PYTORCH")
    (origin / "model.onnx").write_bytes(graph)
    config = (origin / "config.json").read_text().replace(before, sha256(origin / "model.onnx"))
    (origin / "config.json").write_text(config)
    with pytest.raises(wsdmeta.WsdmetaError, match="folder `origin`"):
        wsdmeta.Disambiguator.load(tmp_path / "run")


@pytest.mark.parametrize(
    ("start", "more", "message"),
    [
        (None, "encoder.layers = 1\nencoder.frozen_layers = 0", "does not give this model's"),
        (ROOT / "tests/stored/version2/readers-onnx", "", "cannot start from exported readers"),
    ],
)
def test_a_start_that_cannot_be_copied_is_refused(
    cli, exported, write, tmp_path, start, more, message
):
    recipe = adapting(write, start or exported, MANY_WORDS[:8], more)
    run = cli("train", recipe, "-o", tmp_path / "run")
    assert run.code == 2
    assert message in run.err


def test_the_test_words_train_only_if_the_recipe_says_so(tiny_base, write, tmp_path):
    def split_and_trained_words(wanted):
        settings = f'corpus = {{ file = "own.csv", train_on_test_words = {wanted} }}'
        recipe = read_recipe(write_recipe(tmp_path / "r.toml", tiny_base, SOURCES, settings))
        curriculum = load_curriculum(recipe, TrainingCorpora(None))
        episodes = [curriculum.sample(Random(n), n) for n in range(200)]
        words = {x.label.partition("/")[0] for e in episodes for x in e.support + e.query}
        return corpus_split(recipe.data).split, words

    write("own.csv", table(MANY_WORDS[:20]))
    split, without = split_and_trained_words("false")
    _, with_them = split_and_trained_words("true")
    assert (without, with_them - without) == (set(split.train), set(split.test))
    assert len(split.test) == 5
