"""Real sentences with the real WordNet, where a tagger's lemma or part of speech is not enough."""

import subprocess
import sys

import pytest

import wsdmeta

pytestmark = pytest.mark.shipped


@pytest.fixture
def tagger(public_data, english_pipeline, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", str(public_data / "nltk_data"))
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


def test_a_sense_that_wordnet_lacks_is_flagged(tagger):
    assert answer(tagger, "She posted a tweet about the election.", "tweet").flag == "none"
    assert answer(tagger, "We heard the tweet of a small bird.", "tweet").flag == "ok"


def test_the_command_tags_raw_text_without_importing_torch(tagger):
    command = "-X", "importtime", "-m", "wsdmeta_cli", "disambiguate", "A dog barked.", "--wordnet"
    run = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)
    assert "bark.v." in run.stdout
    assert "spacy.language" in run.stderr
    assert "torch.nn" not in run.stderr
