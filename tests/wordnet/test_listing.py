"""Listing a word's senses, and starting an examples file from them."""

from random import Random

import pytest

import wsdmeta
from mini_wordnet import RIVER, SLOPE, use_nltk_data


def assert_senses_are_nltks(wn, word):
    theirs = {lemma.key().lower(): lemma.synset() for lemma in wn.lemmas(word)}
    ours = wsdmeta.wordnet_senses(word)
    assert {sense.synset for sense in ours} == {synset.name() for synset in theirs.values()}
    for pos in "nvar":
        in_order = [synset for synset in wn.synsets(word, pos) if synset in theirs.values()]
        assert [s.synset for s in ours if s.pos == pos] == [
            s.name() for s in dict.fromkeys(in_order)
        ]
    for sense in ours:
        if sense.sense in theirs:
            assert sense.definition == theirs[sense.sense].definition()


def test_every_word_has_the_keys_synsets_and_definitions_that_nltk_gives_it(wn):
    words = list(wn.all_lemma_names())
    assert {"bank", "hot", "ablaze", "paris", "of_course"} <= set(words)
    for word in words:
        assert_senses_are_nltks(wn, word)
        keys = {sense.sense for sense in wsdmeta.wordnet_senses(word)}
        assert keys == {lemma.key() for lemma in wn.lemmas(word)}


def test_the_shipped_dictionary_has_what_nltk_reads_in_wordnet(public_data, monkeypatch):
    wn = use_nltk_data(public_data / "nltk_data", monkeypatch)
    for word in ["good", "bank", *Random(0).sample(sorted(wn.all_lemma_names()), 400)]:
        assert_senses_are_nltks(wn, word)


def test_examples_come_from_the_gloss_and_counts_from_semcor(wn):
    slope, lender, tilt = wsdmeta.wordnet_senses("banks", pos="n")
    assert (slope.count, lender.count) == (3, 1)
    assert slope.examples == ["willows lean from the [bank]"]
    assert lender.synonyms == ["lender"]
    assert lender.examples == [
        "the [bank] froze my account",
        "no [bank] would offer a mortgage at that rate",
    ]
    assert tilt.examples == []


@pytest.mark.parametrize("name", ["s.csv", "s.xlsx", "s.jsonl"])
def test_a_starter_file_teaches_its_senses_and_is_not_overwritten(wn, cli, wsd, tmp_path, name):
    path = tmp_path / name
    assert SLOPE in cli("senses", "bank", "--pos", "n", "-o", path).out
    wsd.teach_file(path)
    assert wsd.senses == {"bank": [synset.name() for synset in wn.synsets("bank", "n")]}
    assert wsd.predict(RIVER)[0].sense == "bank.n.01"
    assert "already exists" in cli("senses", "bank", "-o", path).err
