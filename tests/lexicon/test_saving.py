import json

import pytest
from safetensors.numpy import load_file

import wsdmeta
from standins import BANK, ROOT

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
    assert "saved with another model (default)" in runs[0].err
    path.write_bytes(path.read_bytes()[:-1])
    assert "not a whole saved lexicon" in cli("disambiguate", RIVER, "-e", path).err


@pytest.mark.filterwarnings("ignore:.*knows only English")
def test_a_saved_lexicon_keeps_its_language_unless_another_is_named(tmp_path):
    german = wsdmeta.Disambiguator.load(language="de")
    german.teach("Schloss", {"castle": "Der König wohnt im [Schloss]."})
    german.save(tmp_path / "german.wsd")
    text = "Die Schlösser sind alt."
    (found,) = wsdmeta.Disambiguator.load(tmp_path / "german.wsd").predict(text)
    assert text[found.start : found.end] == "Schlösser"
    assert wsdmeta.Disambiguator.load(tmp_path / "german.wsd", language="en").predict(text) == []


def test_a_lexicon_without_rules_has_the_field_names_that_earlier_releases_read(bank, tmp_path):
    def names(path):
        about = json.loads(load_file(path)["about"].tobytes())
        return list(about), list(about["lessons"][0])

    bank.save(tmp_path / "bank.wsd")
    assert names(tmp_path / "bank.wsd") == names(ROOT / "tests/stored/version1/examples.wsd")


@pytest.mark.parametrize(
    ("word", "rules", "version"),
    [("turn", {}, 1), ("turn", {"match_case": True}, 2), ("turn ... down", {}, 2)],
)
def test_earlier_releases_are_kept_from_only_what_they_would_misread(
    wsd, tmp_path, word, rules, version
):
    wsd.teach(word, {"refuse": "They turned down my offer."}, **rules)
    wsd.save(path := tmp_path / "turn.wsd")
    assert json.loads(load_file(path)["about"].tobytes())["format_version"] == version
