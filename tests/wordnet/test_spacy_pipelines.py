"""Where parts of speech come from: a small pipeline, spaCy's real English one, or none."""

import json
import subprocess
import sys

import pytest
import spacy

import wsdmeta
from mini_wordnet import LENDER, MONEY, RIVER, SLOPE, answers
from standins import BANK

pytestmark = pytest.mark.usefixtures("wn")

# A module that is None in sys.modules cannot be found or imported.
WITHOUT_PIPELINES = """
import sys
sys.modules.update({f"en_core_web_{size}": None for size in ("sm", "md", "lg", "trf")})
from wsdmeta_cli.main import main
main()
"""


@pytest.fixture
def english(wn, english_pipeline, monkeypatch):
    """spaCy's trained pipeline, which wsdmeta is left to find for itself."""
    monkeypatch.delenv("WSDMETA_SPACY")
    return english_pipeline


def test_the_spacy_component_uses_its_pipelines_tags(small_pipeline):
    nlp = spacy.load(small_pipeline)
    nlp.add_pipe("wsdmeta", config={"wordnet": ["bank"]})
    doc = nlp(RIVER)
    (span,) = doc.spans["senses"]
    assert (span.text, span.label_, span._.wsd["synset"]) == ("bank", SLOPE, "bank.n.01")


@pytest.mark.shipped
def test_a_real_pipeline_gives_raw_text_its_lemmas_and_parts_of_speech(english, cli):
    texts = [RIVER, "She banked her wages, and gave up hot dogs."]
    found = answers(cli("disambiguate", *texts, "--wordnet", "--json"))
    assert [entry["synset"] for entry in found] == [
        *("reed.n.01", "grow.v.01", "muddy.s.01", "bank.n.01", "river.n.01"),
        *("bank.v.01", "give_up.v.01", "hot_dog.n.01"),
    ]


def test_the_component_joins_a_real_pipeline_and_is_saved_with_it(english, tmp_path):
    text = "The geese honked on the river bank in Paris."
    nlp = spacy.load(english)
    entities = [entity.text for entity in nlp(text).ents]
    nlp.add_pipe("wsdmeta", config={"examples": str(BANK), "wordnet": ["goose", "honk"]})
    nlp.to_disk(tmp_path / "pipeline")
    for pipeline in (nlp, spacy.load(tmp_path / "pipeline")):
        doc = pipeline(text)
        assert [(span.text, span.label_) for span in doc.spans["senses"]] == [
            ("geese", "goose%1:05:00::"),
            ("honked", "honk%2:32:00::"),
            ("bank", "river"),
        ]
        assert [entity.text for entity in doc.ents] == entities != []


@pytest.mark.slow
def test_with_no_pipeline_the_model_picks_the_part_of_speech_and_a_warning_says_so(monkeypatch):
    monkeypatch.delenv("WSDMETA_SPACY")
    texts = [MONEY, "She banks her wages in a savings account.", "It is by the river."]
    command = [sys.executable, "-c", WITHOUT_PIPELINES, "disambiguate", *texts]
    run = subprocess.run([*command, "--wordnet", "--json"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    rows = map(json.loads, run.stdout.splitlines())
    assert [[entry["sense"] for entry in row["senses"]] for row in rows] == [
        [LENDER],
        ["bank%2:40:00::"],
        ["river%1:17:00::"],
    ]
    assert run.stderr.count("spaCy has no English pipeline") == 1


def test_a_pipeline_that_cannot_be_loaded_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("WSDMETA_SPACY", str(tmp_path))
    with pytest.raises(wsdmeta.WsdmetaError, match="cannot load the spaCy pipeline"):
        wsdmeta.Disambiguator.load(wordnet=True).predict(RIVER)
