"""What earlier releases wrote must still open. Add folders to stored/; never rewrite them."""

import shutil

import pytest
import spacy

import wsdmeta
from standins import ROOT
from wsdmeta.training.loop import meta_train
from wsdmeta.training.state import read_history

pytestmark = pytest.mark.slow


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """Every version's samples in one folder. The models name their base by a relative path."""
    folder = tmp_path / "stored"
    versions = (ROOT / "tests/stored").glob("version*")
    # Where two samples have one name, the first version's is kept.
    for version in sorted(versions, key=lambda path: path.name == "version1"):
        shutil.copytree(version, folder, dirs_exist_ok=True)
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.filterwarnings("ignore:.*uncalibrated")
@pytest.mark.parametrize(
    "model",
    [
        *("checkpoint", "onnx", "difference"),
        *("readers-checkpoint", "readers-onnx", "narrowed", "partnered"),
    ],
)
def test_stored_models_still_solve_stored_episodes(stored, model):
    assert wsdmeta.Disambiguator.load(model).evaluate("episodes/validation.jsonl").f1 > 0.9


@pytest.mark.filterwarnings("ignore:.*uncalibrated")
def test_stored_readers_can_still_be_exported(stored):
    assert wsdmeta.export("readers-checkpoint", "again", data=stored).agreement > 0.99
    assert wsdmeta.Disambiguator.load("again").evaluate("episodes/validation.jsonl").f1 > 0.9


@pytest.mark.filterwarnings("ignore:.*uncalibrated")
def test_a_stored_checkpoint_of_another_learner_and_method_gives_its_answer(stored):
    wsd = wsdmeta.Disambiguator.load("glove-protomaml")
    wsd.teach("word0", {"a": "cue0 word0 filler1", "b": "filler2 word0 cue1"})
    (found,) = wsd.predict("filler2 word0 cue1 filler3")
    assert (found.sense, found.confidence) == ("b", pytest.approx(0.5839, abs=1e-3))


@pytest.mark.filterwarnings("ignore:.*uncalibrated")
@pytest.mark.parametrize(("model", "confidence"), [("leopard", 0.8351), ("multitask", 0.7343)])
def test_a_stored_text_classifier_gives_its_answer(stored, model, confidence):
    classifier = wsdmeta.TextClassifier.load(model)
    classifier.teach({"a": ["cue0 cue0 filler1"], "b": ["filler2 cue1 cue1"]})
    found = classifier.predict("cue1 cue1 filler3")
    assert (found.predicted, found.confidence) == ("b", pytest.approx(confidence, abs=1e-3))


@pytest.mark.filterwarnings("ignore:.*uncalibrated")
def test_a_stored_topic_graph_still_gives_its_answer(stored):
    wsd = wsdmeta.Disambiguator.load("topic-graph")
    wsd.teach("word0", {"a": "cue0 Word0 filler1", "b": "filler2 Word0 cue1"})
    (found,) = wsd.predict("filler2 Word0 cue1 filler3")
    assert (found.flag, found.runner_up) == ("none", "b")
    assert found.fit == pytest.approx(0.4456, abs=5e-3)


def test_stored_results_are_read(stored):
    run = wsdmeta.reproduce_wsd("smoke", "reproduction", encoders=["glove"], dry_run=True)
    assert [(c.method, c.support_size) for c in run.cells if c.f1] == [("protonet", 4)]


def test_results_of_version_1_are_reported_and_take_no_new_cell(stored, cli):
    before = (stored / "wsd-cpu/results.json").read_bytes()
    wsd = wsdmeta.reproduce_wsd("cpu", "wsd-cpu", dry_run=True)
    assert [(c.encoder, c.method) for c in wsd.cells if c.f1] == [
        ("spacy", "ne-baseline"),
        ("bert", "ne-baseline"),
    ]
    run = cli("reproduce", "wsd", "--profile", "cpu", "--output", "wsd-cpu")
    assert run.code == 1
    assert "no cell can be added" in run.err
    assert (stored / "wsd-cpu/results.json").read_bytes() == before
    table = (stored / "wsd-cpu/table.md").read_text("utf-8")
    assert all(f"{cell.f1:.3f}" in table for cell in wsd.cells if cell.f1)
    leopard = wsdmeta.reproduce_leopard("cpu", "leopard-cpu", data=stored, dry_run=True)
    assert "leopard-10" in {cell.method for cell in leopard.cells if cell.accuracy}
    assert "leopard-10" in leopard.table[0]  # today's title would give it another nu
    assert all("earlier release" in " ".join(run.notes) for run in (wsd, leopard))


def test_results_of_version_2_can_be_added_to(stored):
    wsd = wsdmeta.reproduce_wsd("smoke", "wsd-smoke", dry_run=True)
    leopard = wsdmeta.reproduce_leopard("smoke", "leopard-smoke", data=stored, dry_run=True)
    for run in wsd, leopard:
        assert [cell.state for cell in run.cells].count("done") == 1
        assert "earlier release" not in " ".join(run.notes)


def test_a_stored_run_resumes(stored):
    before = read_history(stored / "checkpoint/history.json")
    after = meta_train(before.recipe, stored / "checkpoint", device="cpu")
    assert before.step < after.step == before.recipe.training.steps
    assert after.validations[: len(before.validations)] == before.validations


@pytest.mark.filterwarnings("ignore:.*another (model|version)")
@pytest.mark.parametrize("name", ["examples.txt", "examples.csv", "examples.wsd"])
def test_stored_examples_still_teach(stored, wsd, name):
    wsd.teach_file(name)
    assert wsd.senses == {"bank": ["money", "river"]}


@pytest.mark.filterwarnings("ignore:.*another (model|version)")
def test_a_stored_checksum_still_holds(wsd):
    wsd.teach_file(ROOT / "tests/stored/checksum/examples.wsd")
    assert wsd.senses == {"bank": ["money", "river"]}


def test_a_stored_audit_keeps_its_weights(bank):
    folder = ROOT / "tests/stored/weighted-audit"
    shares = bank.stats(folder / "lines.txt", audit=folder / "checked.csv").shares
    assert (shares[0].sense, shares[0].checked, shares[0].precision) == ("money", 20, 0.25)


def stored_pipeline(version):
    """The samples leave out what is spaCy's own."""
    return spacy.load(ROOT / "tests/stored" / version / "pipeline", exclude=["tokenizer", "vocab"])


@pytest.mark.filterwarnings("ignore:.*another (model|version)")
def test_a_stored_spacy_pipeline_still_tags():
    doc = stored_pipeline("version1")("We moored by the muddy bank.")
    assert [span.label_ for span in doc.spans["senses"]] == ["river"]


@pytest.mark.filterwarnings("ignore:.*another (model|version)")
@pytest.mark.parametrize("name", ["examples.csv", "examples.wsd", "pipeline"])
def test_stored_rules_still_say_what_is_a_use(name):
    if name == "pipeline":
        nlp = stored_pipeline("version2")
    else:
        nlp = spacy.blank("en")
        nlp.add_pipe("wsdmeta").wsd.teach_file(ROOT / "tests/stored/version2" / name)
    words = ["USA", "lit", "us", "turned", "lights", "down"]
    tags = ["PROPN", "VERB", "PRON", "VERB", "NOUN", "ADP"]
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words, pos=tags))
    assert [span.text for span in doc.spans["senses"]] == ["USA", "turned lights down", "lights"]
