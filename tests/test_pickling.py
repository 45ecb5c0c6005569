import copy
import multiprocessing
import os
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import wsdmeta
from standins import BANK, CUES, ROOT

TEXTS = ["We moored by the bank.", "The USA paid us through a bank."]


@pytest.fixture
def taught():
    wsd = wsdmeta.Disambiguator.load(none_below=0.9, threads=1)
    wsd.teach_file(BANK)
    wsd.teach("US", {"country": "The [US] voted \ud800."}, aliases="USA", match_case=True)
    return wsd


@pytest.fixture
def classifier(tiny_base):
    classifier = wsdmeta.TextClassifier.load(tiny_base, none_below=1)
    classifier.teach({cue: [f"{cue} {cue}"] for cue in CUES[:2]})
    return classifier


@pytest.mark.shipped
@pytest.mark.slow
def test_another_process_gives_the_same_answers(taught):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert list(pool.map(taught.predict, TEXTS)) == list(map(taught.predict, TEXTS))


def test_the_bytes_change_with_what_is_taught_and_not_with_what_is_predicted(taught, classifier):
    before = pickle.dumps(taught), pickle.dumps(classifier)
    taught.predict(TEXTS[1])
    classifier.predict("cue0")
    assert (pickle.dumps(taught), pickle.dumps(classifier)) == before
    assert tuple(pickle.dumps(pickle.loads(data)) for data in before) == before
    taught.teach("bank", {"tilt": "The plane went into a [bank]."})
    classifier.teach({"cue2": "cue2"})
    assert not {pickle.dumps(taught), pickle.dumps(classifier)} & set(before)


@pytest.mark.slow
def test_the_bytes_are_the_same_in_every_process():
    program = (
        "import pickle, wsdmeta; wsd = wsdmeta.Disambiguator.load();"
        f"wsd.teach_file({str(BANK)!r}); print(pickle.dumps(wsd).hex())"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second


def test_copies_share_a_model_and_nothing_that_is_taught(taught, classifier):
    first, second = copy.deepcopy(taught), copy.deepcopy(taught)
    first.forget("bank")
    assert second.senses == taught.senses != first.senses
    assert first._tagger.model is second._tagger.model
    first, second = copy.deepcopy(classifier), copy.deepcopy(classifier)
    first.teach({"cue2": "cue2 cue2"})
    assert second.predict("cue2") == classifier.predict("cue2") != first.predict("cue2")
    assert first._model is second._model


def test_a_copy_needs_neither_the_saved_lexicon_nor_the_working_folder(
    taught, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    taught.save("words.wsd")
    data = pickle.dumps(wsdmeta.Disambiguator.load("words.wsd", none_below=0.9))
    os.remove("words.wsd")
    monkeypatch.chdir(ROOT)
    assert pickle.loads(data).predict(TEXTS[1]) == taught.predict(TEXTS[1])


def test_threads_that_teach_a_classifier_lose_nothing(classifier):
    def work(number):
        classifier.teach({f"label{number}": [f"cue3 {number}"]})
        return f"label{number}" in classifier.predict("cue0").probabilities

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(work, range(24)))
    assert len(classifier.predict("cue0").probabilities) == 26


@pytest.mark.filterwarnings("ignore:.*(saved with another|uncalibrated|has changed since)")
def test_stored_pickles_still_open(monkeypatch):
    monkeypatch.chdir(ROOT / "tests/stored/version1")  # the classifier's model is "base"
    stored = ROOT / "tests/stored/version2"
    wsd = pickle.loads((stored / "disambiguator.pickle").read_bytes())
    found = wsd.predict("The USA told us to moor by the muddy bank.")
    assert [use.sense for use in found] == ["country", "river"]
    classifier = pickle.loads((stored / "classifier.pickle").read_bytes())
    assert classifier.predict("cue1 cue1 filler3").predicted == "b"
