"""Real sentences with the built-in dictionary, and no tagger but the model."""

import json
import subprocess
import sys

import pytest

import wsdmeta
from standins import ROOT
from wsdmeta.wordnet import dictionary, weights
from wsdmeta.wordnet.shipped import read_shipped

pytestmark = pytest.mark.shipped


@pytest.fixture
def tagger():
    return wsdmeta.Disambiguator.load(wordnet=True)


def answer(tagger, text, form):
    (found,) = (x for x in tagger.predict(text) if text[x.start : x.end] == form)
    return found


@pytest.mark.parametrize(
    ("text", "form", "word", "synset"),
    [
        ("She put on her glasses to read.", "glasses", "glasses", "spectacles.n.01"),
        ("He poured two glasses of wine.", "glasses", "glass", "glass.n.03"),
        ("She read out the minutes of the meeting.", "minutes", "minutes", "minutes.n.01"),
        ("The train leaves in ten minutes.", "minutes", "minute", "minute.n.01"),
    ],
)
def test_the_form_as_written_competes_with_its_lemma(tagger, text, form, word, synset):
    found = answer(tagger, text, form)
    assert (found.word, found.synset) == (word, synset)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The train leaves at noon.", ["train n", "leave v", "noon n"]),
        ("Dead leaves cover the path.", ["dead a", "leaf n", "cover v", "path n"]),
        ("I will read her will.", ["read v", "will n"]),
        ("They like cakes like these.", ["like v", "cake n"]),
        ("Did Pickering give up hot dogs?", ["give up v", "hot dog n"]),
        ("We saw a rusty saw.", ["see v", "rusty a", "saw n"]),
    ],
)
def test_the_model_tells_the_part_of_speech_and_skips_function_words(tagger, text, expected):
    found = [f"{x.word} {x.synset.split('.')[-2].replace('s', 'a')}" for x in tagger.predict(text)]
    assert found == expected


def test_a_sense_that_wordnet_lacks_is_doubtful_and_keeps_the_nearest(tagger):
    posted = answer(tagger, "She posted a tweet about the election.", "tweet")
    assert (posted.flag, posted.word, posted.fit < 0.5) == ("doubtful", "tweet", True)
    assert posted.sense.startswith("tweet%")
    assert answer(tagger, "We heard the tweet of a small bird.", "tweet").flag == "ok"


def test_a_text_in_another_language_gets_no_english_senses(tagger):
    assert tagger.predict("Die Bank hat mein Konto leider wieder gesperrt.") == []


def test_with_no_examples_the_command_answers_and_shows_how_to_teach(cli):
    run = cli("disambiguate", "We moored by the bank.")
    assert (run.code, "moor.v" in run.out, "bank.n.01" in run.out) == (0, True, True)
    assert '-x "one sense: a sentence with [bank]"' in run.err


@pytest.mark.parametrize(
    "arguments",
    [["We [sic] moored by the [bank]."], ["We moored by the bank.", "--word", "banks"]],
)
def test_brackets_or_a_named_word_pick_it(cli, arguments):
    row = json.loads(cli("disambiguate", *arguments, "--json").out)
    *_, found = row["senses"]
    assert "moor" not in [entry["word"] for entry in row["senses"]]
    assert (arguments[0][found["start"] : found["end"]], found["synset"]) == ("bank", "bank.n.01")


def test_a_word_in_brackets_is_answered_even_inside_a_compound(cli):
    (found,) = json.loads(cli("disambiguate", "I opened a [bank] account.", "--json").out)["senses"]
    assert found["synset"] == "depository_financial_institution.n.01"


def test_a_resumed_run_leaves_out_the_same_function_words(tagger, write, tmp_path):
    def stop(doing, done, total):
        if (tmp_path / ".out.jsonl.resume").exists():
            raise KeyboardInterrupt

    corpus = write("in.txt", "I will read her will.\n" * 600)
    with pytest.raises(KeyboardInterrupt):
        tagger.annotate(corpus, tmp_path / "out.jsonl", report=stop)
    summary = tagger.annotate(corpus, tmp_path / "out.jsonl", resume=True)
    assert 0 < summary.resumed < summary.flags.total() == 1200
    assert len(set((tmp_path / "out.jsonl").read_text().splitlines())) == 1


@pytest.mark.slow
def test_the_dictionary_needs_no_other_library_and_no_data(monkeypatch):
    monkeypatch.delenv("NLTK_DATA", raising=False)
    command = "-X", "importtime", "-m", "wsdmeta_cli", "disambiguate", "A dog barked."
    run = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)
    assert "bark.v." in run.stdout
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "wsdmeta.wordnet.source" in imported
    assert imported.isdisjoint(["nltk", "spacy", "torch", "py3langid", "wsdmeta.datasets.fetch"])


def test_the_first_version_of_the_dictionarys_files_opens():
    folder = ROOT / "tests/stored/dictionary"
    stored = dictionary.read_dictionary(folder / "dictionary.msgpack.zst")
    assert [(x.entry.key, x.count) for x in stored.senses("goose")] == [("goose%1:05:00::", 0)]
    assert stored.phrases_with("dog") == ["hot dog"]
    path = folder / "wordnet-weights.msgpack.zst"
    fitted = read_shipped(path, weights.Weights, weights.FORMAT_VERSION)
    assert fitted.word_classes.weights.values.shape == (6, 1152)


@pytest.mark.slow
def test_ray_gives_the_output_of_one_process(cli, write, tmp_path):
    corpus = write("in.txt", "Reeds grew on the river bank.\nThe bank raised my interest rate.\n")
    command = ["annotate", corpus, "--wordnet", "--threads", 1, "-o"]
    assert cli(*command, tmp_path / "alone.jsonl").code == 0
    run = cli(*command, tmp_path / "ray.jsonl", "--ray", "local")
    assert run.code == 0, run.err
    assert (tmp_path / "ray.jsonl").read_bytes() == (tmp_path / "alone.jsonl").read_bytes()
    river, money = (tmp_path / "ray.jsonl").read_text().splitlines()
    assert '"sense": "bank%1:17:01::"' in river
    assert '"sense": "bank%1:14:00::"' in money
