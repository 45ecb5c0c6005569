"""One sample of everything that commit 8001492 stored for its users must still open, whole."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
import spacy

import wsdmeta
from standins import ROOT
from wsdmeta.example import Example
from wsdmeta.inference.loading import open_model
from wsdmeta.progress import silent

pytestmark = pytest.mark.filterwarnings(
    "ignore:.*(saved with another|uncalibrated|has changed since)"
)
RIVER = "We moored by the muddy bank."


@pytest.fixture(autouse=True)
def _among_the_samples(tmp_path, monkeypatch):
    """The models name their base by a relative path."""
    monkeypatch.chdir(shutil.copytree(ROOT / "tests/stored/8001492", tmp_path / "stored"))


def examples_by_sense(wsd):
    return {word.word: word.examples for word in wsd.check()}


@pytest.mark.filterwarnings("ignore:.*own answers")
@pytest.mark.parametrize(
    "name",
    [
        "reviewed.txt",
        "reviewed.csv",
        "reviewed.xlsx",
        "reviewed.jsonl",
        "concordance.csv",
        "plain.wsd",
    ],
)
def test_every_example_is_taught(wsd, name):
    wsd.teach_file(name)
    assert examples_by_sense(wsd) == {"bank": {"money": 2, "river": 2}}


def test_a_tagged_table_teaches_the_users_own_senses(wsd):
    with pytest.warns(wsdmeta.WsdmetaWarning, match="line 4: this row has no sense"):
        wsd.teach_file("tagged.csv")
    assert examples_by_sense(wsd) == {"bank": {"money": 1, "river": 1}}


def test_a_lexicon_keeps_its_rules():
    found = wsdmeta.Disambiguator.load("rules.wsd").predict("The USA told us.")
    assert [(use.word, use.start) for use in found] == [("US", 4)]


def test_every_line_of_an_audit_is_found_and_none_is_asked_again():
    wsd = wsdmeta.Disambiguator.load("plain.wsd")
    assert wsd.stats("texts", audit="audit.csv").uses == 4  # a line that is not found is a warning
    assert wsd.audit("texts", "audit.csv", size=4).remaining == 0


def test_a_concordance_still_cites_its_sources():
    lines = wsdmeta.concordance("concordance.csv", "bank")
    assert [(line["file"], line["line"]) for line in lines] == [
        ("texts/lines.txt", 1),
        ("texts/lines.txt", 3),
        ("texts/wrapped.txt", 2),
        ("texts/wrapped.txt", 3),
    ]


@pytest.mark.parametrize("model", ["checkpoint", "onnx"])
def test_a_model_solves_the_episodes(model):
    assert wsdmeta.Disambiguator.load(model).evaluate("episodes/validation.jsonl").f1 > 0.9


def test_readers_over_frozen_and_pruned_layers_give_the_vector_that_they_gave():
    use = Example("filler2 cue1 xyz filler3 cue0", (13, 16))
    (vector,) = open_model("readers/checkpoint", 1, silent).embed([use])
    expected = json.loads(Path("readers/vector.json").read_text())
    assert vector.tolist() == pytest.approx(expected, abs=1e-4)


@pytest.mark.shipped
def test_a_lexicon_gives_the_answers_of_its_examples_taught_afresh():
    with pytest.warns(
        wsdmeta.WsdmetaWarning, match="another version of default.*\n?.*save it anew"
    ):
        saved = wsdmeta.Disambiguator.load("plain.wsd")
    fresh = wsdmeta.Disambiguator.load()
    fresh.teach_file("reviewed.csv")
    assert saved.predict(RIVER)[0].confidence == fresh.predict(RIVER)[0].confidence


def unpickled(name):
    with open(name, "rb") as file:
        return pickle.load(file)


def test_pickles_give_their_answers():
    assert [use.sense for use in unpickled("disambiguator.pickle").predict(RIVER)] == ["river"]
    assert unpickled("classifier.pickle").predict("cue1 cue1 filler3").predicted == "b"


def test_a_pipeline_and_its_pickled_component_tag():
    pipeline = spacy.load("pipeline", exclude=["tokenizer", "vocab"])  # those are spaCy's own
    for doc in pipeline(RIVER), unpickled("component.pickle")(pipeline.make_doc(RIVER)):
        assert [span.label_ for span in doc.spans["senses"]] == ["river"]


def test_results_keep_their_figures():
    wsd = wsdmeta.reproduce_wsd("cpu", "wsd-cpu", dry_run=True)
    assert [cell.f1 for cell in wsd.cells if cell.state == "done"] == [0.61215, 0.80239]
    leopard = wsdmeta.reproduce_leopard("cpu", "leopard-cpu", data=".", dry_run=True)
    assert [cell.accuracy for cell in leopard.cells if cell.state == "done"] == [0.66333, 0.76667]
