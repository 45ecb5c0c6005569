"""The dictionaries and the prose that the default model learns from."""

import gzip
import json

import pytest

from toy_prose import write_prose
from wsdmeta.datasets.gloss_corpus import read_gloss_corpus
from wsdmeta.datasets.prose import CORPORA, read_passages
from wsdmeta.datasets.twsi import read_twsi
from wsdmeta.datasets.wiktionary import read_wiktionary
from wsdmeta.errors import WsdmetaError


@pytest.fixture
def put(tmp_path):
    def put(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
        return tmp_path

    return put


def test_wiktionary_keeps_a_senses_field_but_not_its_grammar_or_cross_references(put):
    senses = [
        {"sense": "(transitive, nautical) To tie <i>up</i>.", "examples": ["We moored it.", "No."]},
        {"sense": "plural of moo", "examples": ["Two moor."]},
        {"sense": "(countable) A heath.", "examples": []},
    ]
    entry = {"moor": {"etymologies": [{"partsOfSpeech": [{"senses": senses}]}]}}
    glosses = read_wiktionary(put("wiktionary/api/m/mo.json", json.dumps(entry)))
    tie, heath = glosses.definitions["moor"]
    assert (tie.text, heath.text) == ("moor: (nautical) To tie up.", "moor: A heath.")
    assert [(use.target, use.label) for use in glosses.sentences["moor"]] == [("moored", tie.label)]


def test_a_gloss_keeps_only_words_with_one_sense_and_spells_satellites_as_wordnet_does(put):
    definition = (
        '<wf><id sk="tiny%3:00:00:small:00"/>tiny</wf>'
        '<cf><glob><id sk="sea_bird%1:05:00::"/>\n</glob>sea</cf><cf>birds</cf>'
        '<wf><id sk="fly%2:38:00::"/><id sk="fly%2:38:01::"/>fly</wf><wf>;</wf>'
    )
    data = put("gloss-corpus/merged/verb.xml.gz", f"<wordnet><def>{definition}</def></wordnet>")
    (sentence,) = read_gloss_corpus(data)
    assert sentence.text == "tiny sea birds fly"
    assert [(tag.span, tag.sense) for tag in sentence.tags] == [((0, 4), "tiny%5:00:00:small:00")]


def test_a_twsi_row_whose_position_misses_its_word_is_left_out(put):
    header = "target\ttarget_position\tgold_sense_ids\tcontext\n"
    rows = 'moor\t5,10\t2\t"The moors\nmoor\t0,3\t1\tThe moor\n'
    (sentence,) = read_twsi(put("twsi/Dataset-TWSI-dev.csv.gz", header + rows))
    assert sentence.text[slice(*sentence.tags[0].span)] == "moors"


def test_the_textbook_is_read_without_its_markup(put):
    page = (
        '---\ntitle: "A page"\n---\n\n### A heading of more than six words\n\n<div class="x">\n'
        '**Scarcity**{: data-type="term"} means that [wants](/m1) exceed *all* our means.\n</div>\n'
    )
    passages = read_passages("openstax-economics", put("openstax-economics/contents/m1.md", page))
    assert passages.train + passages.validation == [
        "Scarcity means that wants exceed all our means."
    ]


@pytest.mark.parametrize("corpus", CORPORA)
def test_some_documents_are_kept_from_training(corpus, tmp_path):
    passages = read_passages(corpus, write_prose(tmp_path))
    assert 0 < len(passages.validation) < len(passages.train) / 4
    assert set(passages.validation).isdisjoint(passages.train)


def test_a_missing_or_damaged_corpus_says_how_to_get_it(put):
    data = put("wiktionary/api/a/ab.json", '{"ab": ')
    with pytest.raises(WsdmetaError, match=r"(?s)ab\.json.*fetch --force"):
        read_wiktionary(data)
    with pytest.raises(WsdmetaError, match="wsdmeta data fetch craft"):
        read_passages("craft", data)
