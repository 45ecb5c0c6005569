import pytest
import spacy

from mini_wordnet import use_nltk_data, write_nltk_data
from wordnet_table.dictionary import build_dictionary
from wsdmeta.datasets.semcor import read_documents
from wsdmeta.datasets.wordnet import Database
from wsdmeta.wordnet.shipped import write_shipped

TAGS = {
    "NOUN": "reeds bank river dog dogs zorble",
    "PROPN": "baker paris",
    "VERB": "grew gave went",
    "AUX": "is",
    "ADJ": "muddy hot",
}


@pytest.fixture(scope="session")
def nltk_data(tmp_path_factory):
    """The miniature corpora, and the dictionary that is built from them."""
    folder = write_nltk_data(tmp_path_factory.mktemp("nltk_data"))
    documents = read_documents(folder / "corpora/semcor.zip")
    dictionary = build_dictionary(Database(folder / "corpora/wordnet.zip"), documents)
    write_shipped(folder / "dictionary", dictionary)
    return folder


@pytest.fixture(scope="session")
def small_pipeline(tmp_path_factory):
    """The folder of a spaCy pipeline that knows the parts of speech of a few words."""
    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "X"})
    for tag, words in TAGS.items():
        ruler.add([[{"LOWER": {"IN": words.split()}}]], {"POS": tag})
    ruler.add([[{"LOWER": "up"}]], {"POS": "ADP", "TAG": "RP"})
    folder = tmp_path_factory.mktemp("pipeline")
    nlp.to_disk(folder)
    return folder


@pytest.fixture
def wn(nltk_data, small_pipeline, monkeypatch):
    """Makes wsdmeta use the miniature WordNet and the small pipeline. Gives NLTK's reader."""
    monkeypatch.setenv("WSDMETA_SPACY", str(small_pipeline))
    monkeypatch.setattr("wsdmeta.wordnet.dictionary.SHIPPED", nltk_data / "dictionary")
    return use_nltk_data(nltk_data, monkeypatch)
