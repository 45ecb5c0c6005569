"""The shipped vectors of senses: how they are built, and that they only save time."""

import gzip

import numpy as np
import pytest
from msgspec.structs import replace

import wsdmeta
from mini_wordnet import MONEY, RIVER, SLOPE, use_nltk_data, write_nltk_data
from standins import ROOT
from wordnet_table.building import TABLE_USES, build_sense_table
from wsdmeta.datasets.gloss_corpus import read_gloss_corpus
from wsdmeta.datasets.locations import locate_nltk
from wsdmeta.datasets.semcor import SemcorIndex, read_documents
from wsdmeta.datasets.wordnet import Database
from wsdmeta.inference.loading import open_model
from wsdmeta.lexicon.sources import predict
from wsdmeta.prediction import Thresholds
from wsdmeta.progress import silent
from wsdmeta.wordnet.dictionary import open_dictionary
from wsdmeta.wordnet.prototypes import Prototypes, support
from wsdmeta.wordnet.relatives import with_relatives
from wsdmeta.wordnet.sense_table import (
    SHIPPED,
    Prototype,
    StoredSenses,
    read_sense_table,
    write_sense_table,
)
from wsdmeta.wordnet.shipped import Array
from wsdmeta.wordnet.source import WordNet

GLOSS = '<def><wf>to</wf><wf><id sk="honk%2:32:00::"/>honk</wf><wf>at a driver</wf></def>'
TEXT = f"{RIVER} {MONEY} She gave up hot dogs."


@pytest.fixture(scope="module")
def model():
    return open_model("default", 1, silent)


@pytest.fixture
def table(wn, model, tmp_path):
    """Built from the miniature, and read back from its file."""
    write_nltk_data(tmp_path / "nltk_data")
    glosses = tmp_path / "gloss-corpus/merged/verb.xml.gz"
    glosses.parent.mkdir(parents=True)
    glosses.write_bytes(gzip.compress(f"<wordnet>{GLOSS}</wordnet>".encode()))
    wordnet = Database(locate_nltk(tmp_path, "wordnet"))
    documents = read_documents(locate_nltk(tmp_path, "semcor"))
    built = build_sense_table(model, wordnet, documents, tmp_path, silent)
    write_sense_table(tmp_path / "table", built)
    return read_sense_table(tmp_path / "table")


def without_senses(table):
    return replace(table, senses=StoredSenses.of([]))


def without_word(table, lemma):
    dictionary = open_dictionary()
    entries = [x.entry for word in dictionary.lemmas() for x in dictionary.senses(word)]
    stored = table.senses.in_synsets({entry.synset for entry in entries})
    kept = [(x, stored[x.row]) for x in entries if x.row in stored and x.lemma != lemma]
    assert len(kept) < len(stored)
    return replace(table, senses=StoredSenses.of(kept))


def tag(model, table, text=TEXT):
    wordnet = WordNet(open_dictionary(), model, Thresholds(), table=table)
    return [x.as_dict(probabilities=True) for x in predict(wordnet.find(text), model)]


def test_a_sense_gets_the_same_score_from_the_table_as_when_it_is_encoded(model, table):
    """Of "hot", which SemCor lacks, as it does every sense that the table does."""
    answers = tag(model, table, f"{TEXT} It is hot.")
    assert len(answers) > 5
    assert answers == tag(model, without_word(table, "hot"), f"{TEXT} It is hot.")


def test_a_sense_moves_towards_its_synonyms_and_related_senses(wn):
    wordnet = open_dictionary()
    spicy, hot, tasty, dirty = (
        wordnet.senses(x)[0].entry for x in ("spicy", "hot", "tasty", "dirty")
    )
    own, *others = (Prototype(10 * axis, 4) for axis in np.eye(4))
    stored = StoredSenses.of(zip((spicy, hot, tasty, dirty), (own, *others), strict=True))
    itself, synonym, head, unrelated = with_relatives(spicy, own, stored, wordnet).coordinates
    assert itself > synonym > head > unrelated == 0


def test_related_synsets_are_those_that_nltk_reads(public_data, monkeypatch):
    reader = use_nltk_data(public_data / "nltk_data", monkeypatch)
    wordnet = open_dictionary()
    (entry,) = (sense.entry for sense in wordnet.senses("riverbank"))
    (broader,) = reader.lemma_from_key(entry.key).synset().hypernyms()
    key = broader.lemmas()[0].key()
    expected = {x.entry.synset for x in wordnet.senses("bank") if x.entry.key == key}
    assert wordnet.related_synsets(entry) == expected != set()


def test_only_the_senses_that_the_table_lacks_are_encoded(model, table):
    dictionary = open_dictionary()
    prototypes = Prototypes(dictionary, model, table)
    encoded = []
    for lemma in ("bank", "honk", "reed"):
        prototypes.of(dictionary.senses(lemma), map, lambda *_, x=lemma: encoded.append(x))
    assert encoded == ["reed"]
    (honk,) = prototypes.of(dictionary.senses("honk"), map, silent).values()
    assert honk.size == 2  # its definition, and its use in a gloss


def test_the_senses_of_another_wordnet_are_not_used(model, table):
    codes = Array.of(table.senses.codes.values[:, ::-1], "i1")
    scrambled = replace(table, senses=replace(table.senses, codes=codes))
    assert tag(model, scrambled) != tag(model, table)
    assert tag(model, replace(scrambled, wordnet="another")) == tag(
        model, replace(without_senses(table), wordnet="another")
    )


def test_vectors_of_other_weights_are_not_used_and_a_warning_says_so(wn, model):
    stale = replace(read_sense_table(SHIPPED), model="another")
    with pytest.warns(wsdmeta.WsdmetaWarning, match="made for other weights"):
        answers = tag(model, stale, RIVER)
    assert SLOPE in [answer["sense"] for answer in answers]


def test_a_damaged_table_or_a_later_version_is_refused(tmp_path):
    table = read_sense_table(ROOT / "tests/stored/sense-table/wordnet.msgpack.zst")
    path = tmp_path / "table"
    write_sense_table(path, replace(table, format_version=2))
    with pytest.raises(wsdmeta.WsdmetaError, match="format version 2"):
        read_sense_table(path)
    write_sense_table(path, table)
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(wsdmeta.WsdmetaError, match="missing or damaged"):
        read_sense_table(path)


def test_the_shipped_table_was_made_for_the_shipped_model(model):
    assert read_sense_table(SHIPPED).model == model.weights


def test_the_shipped_senses_are_those_that_the_model_gives(model, public_data):
    semcor = SemcorIndex(read_documents(locate_nltk(public_data, "semcor")))
    dictionary = open_dictionary()
    table = read_sense_table(SHIPPED)
    in_glosses = {x.sense for sentence in read_gloss_corpus(public_data) for x in sentence.tags}
    senses = [x for x in dictionary.senses("crane") if x.entry.key not in in_glosses]
    assert len(senses) > 3
    assert table.wordnet == dictionary.checksum
    space = Prototypes(dictionary, model, table).space
    for sense in senses:
        coordinates, size = space.prototype(
            model.embed(support(sense, semcor, TABLE_USES), in_full=True)
        )
        shipped, shipped_size = table.senses.in_synsets([sense.entry.synset])[sense.entry.row]
        assert size == shipped_size
        # The table is from the same weights in a graph that rounded its inputs at other places.
        assert np.quantile(np.abs(coordinates - shipped), 0.98) <= 1
