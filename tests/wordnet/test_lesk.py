import inspect

import nltk.wsd
import spacy

import wsdmeta
from mini_wordnet import RIVER

MONEY = ["The", "banks", "raised", "their", "interest", "rates"]


def test_lesk_has_the_arguments_of_nltks():
    ours = inspect.signature(wsdmeta.lesk).parameters.values()
    theirs = inspect.signature(nltk.wsd.lesk).parameters.values()
    assert [(p.name, p.default) for p in ours] == [(p.name, p.default) for p in theirs]


def test_lesk_returns_nltks_synset_for_the_sense_in_context(wn):
    assert wsdmeta.lesk(RIVER.split(), "bank", "n") == wn.synset("bank.n.01")
    assert wsdmeta.lesk(MONEY, "banks", "n") == wn.synset("lender.n.01")


def test_lesk_chooses_only_among_the_synsets_that_it_is_given(wn):
    assert wsdmeta.lesk(MONEY, "bank", synsets=wn.synsets("bank")[:1]) == wn.synset("bank.n.01")


def test_lesk_takes_satellites_for_adjectives(wn):
    assert wsdmeta.lesk("The chilli sauce was too hot to eat", "hot", "a") == wn.synset("hot.s.01")


def test_lesk_reads_an_inflection_that_nltk_misses(wn):
    assert wn.synsets("grew") == []
    assert wsdmeta.lesk(RIVER.split(), "grew", "v") == wn.synset("grow.v.01")


def test_lesk_takes_a_spacy_doc(wn):
    assert wsdmeta.lesk(spacy.blank("en")(RIVER), "bank", "n") == wn.synset("bank.n.01")


def test_lesk_reads_a_set_in_one_order_whatever_its_own(wn, monkeypatch):
    def first_key(wordnet, word, text, senses):
        texts.append(text)
        return senses[0].entry.key

    texts = []
    monkeypatch.setattr("wsdmeta.integrations.lesk._best_key", first_key)
    for words in (set(MONEY), dict.fromkeys(reversed(MONEY)).keys()):
        wsdmeta.lesk(words, "bank")
    assert texts == 2 * ["The banks interest raised rates their"]


def test_lesk_returns_none_if_there_is_nothing_to_choose_from(wn):
    assert wsdmeta.lesk(MONEY, "zorble") is None
    assert wsdmeta.lesk(MONEY, "bank", "r") is None
