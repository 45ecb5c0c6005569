"""Where parts of speech come from: a small pipeline, or spaCy's real English one."""

import pytest
import spacy

import wsdmeta
from mini_wordnet import RIVER, SLOPE, answers
from standins import BANK

pytestmark = pytest.mark.usefixtures("wn")


@pytest.fixture
def english(wn, english_pipeline, monkeypatch):
    """spaCy's trained pipeline."""
    monkeypatch.setenv("WSDMETA_SPACY", english_pipeline)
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


def test_a_pipeline_that_cannot_be_loaded_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("WSDMETA_SPACY", str(tmp_path))
    with pytest.raises(wsdmeta.WsdmetaError, match="cannot load the spaCy pipeline"):
        wsdmeta.Disambiguator.load(wordnet=True).predict(RIVER)
