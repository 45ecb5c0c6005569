import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsdmeta import WsdmetaError
from wsdmeta.lexicon.finder import Finder
from wsdmeta.lexicon.inflections import english_lemmas, lemmatizer


def found(word, text, language="en"):
    return [text[slice(*o.span)] for o in Finder([word], lemmatizer(language)).find(text)]


@pytest.mark.parametrize(
    ("word", "text", "forms"),
    [
        ("run", "She ran it, it runs, we are Running", ["ran", "runs", "Running"]),
        ("apple", "pineapple, Apple's, APPLES, applesauce", ["Apple", "APPLES"]),
        ("hot dog", "hot-dogs, hot\ndog, Hot  Dog, hot. Dog", ["hot-dogs", "hot\ndog", "Hot  Dog"]),
        ("give up", "She gave up; he gives upstairs", ["gave up"]),
        ("C++", "I like C++. And c++17, not C or C#.", ["C++", "c++"]),
        ("C", "C++ came after C.", ["C"]),
        (".NET", "on .NET, not the net", [".NET"]),
        ("CTA", "two CTAs, a cta, and OCTANE", ["CTAs", "cta"]),
        ("bank", "two ban-\nks, ban\u00ad\r\n  ks", ["ban-\nks", "ban\u00ad\r\n  ks"]),
        ("bank", "em-\nbank-\nment, bank-\nrupt, bank\u00ad\ner, a bank-\nowned house", ["bank"]),
        ("hot dog", "a hot-\ndog", ["hot-\ndog"]),
        ("mouse", "three mice", ["mice"]),
        ("leaf", "leaves", ["leaves"]),
        ("leave", "leaves", ["leaves"]),
        ("win", "I won't say she won", ["won"]),
        ("bank", "bankrupt embankment banker bank_id [bank]", ["bank"]),
        ("café", "CAFE\u0301 and cafés", ["CAFE\u0301", "cafés"]),
        ("webhook", "two webhooks", ["webhooks"]),
        ("bank", "", []),
    ],
)
def test_every_form_is_found_and_nothing_else(word, text, forms):
    assert found(word, text) == forms


@pytest.mark.parametrize(
    ("language", "word", "text", "forms"),
    [
        ("ru", "замок", "Ключ от замка. Замки старые.", ["замка", "Замки"]),
        ("de", "Schloss", "Zwei Schlösser", ["Schlösser"]),
        ("es-MX", "banco", "los bancos", ["bancos"]),
        ("none", "bank", "Bank, banks", ["Bank"]),
        ("none", "苹果", "我吃苹果了", ["苹果"]),
    ],
)
def test_the_language_selects_the_inflections(language, word, text, forms):
    assert found(word, text, language) == forms


def test_an_unknown_language_lists_the_known_ones():
    with pytest.raises(WsdmetaError, match=r"(?s)klingon.* de "):
        lemmatizer("klingon")


@given(st.text(), st.text())
def test_offsets_count_code_points_whatever_comes_before(before, after):
    text = f"{before} banks {after}"
    spans = [o.span for o in Finder(["bank"], english_lemmas).find(text)]
    assert (len(before) + 1, len(before) + 6) in spans


def test_our_lookup_reads_the_lexicon_as_lemminflect_does():
    import lemminflect

    for form in ("saw", "leaves", "better", "geese", "lying", "axes", "bore", "criteria"):
        theirs = {lemma for lemmas in lemminflect.getAllLemmas(form).values() for lemma in lemmas}
        assert theirs
        assert set(english_lemmas(form)) == theirs


@pytest.mark.parametrize("word", ["be", "buy", "carry", "die", "leaf", "mouse", "zorb", "café"])
def test_skimming_finds_the_same_uses(word):
    text = (
        "Was is Being BOUGHT buys carried dying dies leaves MICE zorbed zorbing CAFE\u0301S "
        "mi\u00adce mi-\nce ｂｕｙ"
    )
    skimming = Finder([word], english_lemmas, skim=True)
    for part in [text, *text.split(" ")]:
        assert skimming.find(part) == Finder([word], english_lemmas).find(part)
    assert skimming.find(text)
