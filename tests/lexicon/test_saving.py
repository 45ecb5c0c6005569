import hashlib
import json
import pickle
import random
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import wsdmeta
from standins import BANK, ROOT
from wsdmeta.inference.graphs import NarrowedGraph
from wsdmeta.lexicon.saving import from_bytes

RIVER = "We moored by the muddy bank."


def test_a_saved_lexicon_answers_alike_without_encoding_its_examples(cli, bank, tmp_path, embedded):
    expected, path = bank.predict(RIVER), tmp_path / "bank.wsd"
    assert cli("teach", BANK, "-o", path).code == 0
    embedded.clear()
    assert wsdmeta.Disambiguator.load(path).predict(RIVER) == expected
    assert "river" in cli("disambiguate", RIVER, "-e", path).out
    assert [example.text for example in embedded] == [RIVER, RIVER]


def test_a_lexicon_of_another_model_is_encoded_again_and_a_damaged_one_refused(
    cli, bank, exported, tmp_path
):
    bank.save(path := tmp_path / "bank.wsd")
    runs = [cli("disambiguate", RIVER, "-e", e, "-m", exported, "--json") for e in (path, BANK)]
    assert runs[0].out == runs[1].out != ""
    assert "saved with another model (cue-stand-in)" in runs[0].err
    path.write_bytes(path.read_bytes()[:-1])
    assert "not a whole saved lexicon" in cli("disambiguate", RIVER, "-e", path).err


def test_the_checksum_is_as_the_manual_says(bank, tmp_path):
    bank.save(path := tmp_path / "bank.wsd")
    about, vectors, checksum = (
        load_file(path)[x].tobytes() for x in ("about", "vectors", "sha256")
    )
    assert hashlib.sha256(about + vectors).digest() == checksum


def test_no_flipped_bit_changes_what_a_lexicon_holds(bank, tmp_path):
    def contents(data):
        saved = from_bytes(bytes(data), "")
        return saved.language, saved.examples, [x.tobytes() for x in saved.vectors.values()]

    bank.save(path := tmp_path / "bank.wsd")
    data = path.read_bytes()
    expected = contents(data)
    draw = random.Random(0)
    refused = 0
    for position in [*range(300), *draw.sample(range(len(data)), 300), *range(-1200, 0, 4)]:
        damaged = bytearray(data)
        damaged[position] ^= 1 << draw.randrange(8)
        try:
            assert contents(damaged) == expected
        except wsdmeta.WsdmetaError:
            refused += 1
    assert refused > 850


@pytest.mark.parametrize("value", [np.nan, -np.inf, 1e30, 0])
def test_a_released_lexicon_with_an_impossible_vector_is_refused(cli, tmp_path, value):
    tensors = load_file(ROOT / "tests/stored/version1/examples.wsd")
    tensors["vectors"][2] = value
    save_file(tensors, path := tmp_path / "damaged.wsd")
    run = cli("disambiguate", RIVER, "-e", path)
    assert (run.code, run.out) == (2, "")
    assert "damaged.wsd: this is damaged" in run.err


@pytest.mark.shipped
def test_a_model_that_computes_nan_gives_an_error_and_no_answer(
    cli, monkeypatch, no_recent_vectors
):
    run_graph = NarrowedGraph._run
    monkeypatch.setattr(NarrowedGraph, "_run", lambda *given: run_graph(*given) * np.nan)
    run = cli("disambiguate", RIVER, "-e", BANK, "--json")
    assert (run.code, run.out) == (2, "")
    assert "not numbers" in run.err


def test_a_model_whose_calibration_is_nan_is_refused(cli, tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/version1/onnx", tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    config["scoring"]["thin_lift"] = float("nan")
    (folder / "config.json").write_text(json.dumps(config))
    run = cli("disambiguate", RIVER, "-e", BANK, "-m", folder)
    assert (run.code, run.out) == (2, "")
    assert "config.json: this is not valid JSON" in run.err


CASTLES = "Die Schlösser sind alt."
german_is_expected = pytest.mark.filterwarnings("ignore:.*knows only English")


@pytest.fixture
def german(tmp_path):
    wsd = wsdmeta.Disambiguator.load(language="de")
    wsd.teach("Schloss", {"castle": "Der König wohnt im [Schloss]."})
    wsd.save(path := tmp_path / "german.wsd")
    return path


@german_is_expected
def test_a_saved_lexicon_keeps_its_language_unless_another_is_named(german, wsd):
    untaught_copy = pickle.loads(pickle.dumps(wsd))
    for taught in (wsd, untaught_copy):
        taught.teach_file(german)
    copy = pickle.loads(pickle.dumps(wsd))
    for taught in (wsd, untaught_copy, copy, wsdmeta.Disambiguator.load(german)):
        (found,) = taught.predict(CASTLES)
        assert CASTLES[found.start : found.end] == "Schlösser"
    assert wsdmeta.Disambiguator.load(german, language="en").predict(CASTLES) == []


@german_is_expected
def test_the_commands_take_a_saved_lexicons_language(cli, german, write, tmp_path):
    more = write("more.txt", "home: Wir bauen [Häuser].")
    corpus = write("corpus.txt", f"{CASTLES} Das Haus auch.")
    both = tmp_path / "both.wsd"
    assert cli("teach", more, german, "-o", both).code == 0
    for examples in (("-e", more, "-e", german), ("-e", both)):
        assert "Tagged 2 uses" in cli("annotate", corpus, *examples).err
    assert "Found 1 use" in cli("concordance", corpus, "-e", german).err
    assert "Tagged 0 uses" in cli("annotate", corpus, "-e", german, "--language", "en").err


@german_is_expected
def test_a_lexicon_that_comes_too_late_to_set_the_language_says_so(german, bank):
    with pytest.warns(wsdmeta.WsdmetaWarning, match="language de, but is used with en"):
        bank.teach_file(german)
    assert len(bank.predict("Both banks of the Schloss.")) == 2


def test_a_lexicon_without_rules_has_the_field_names_that_earlier_releases_read(bank, tmp_path):
    def names(path):
        about = json.loads(load_file(path)["about"].tobytes())
        return list(about), list(about["lessons"][0])

    bank.save(tmp_path / "bank.wsd")
    assert names(tmp_path / "bank.wsd") == names(ROOT / "tests/stored/version1/examples.wsd")
