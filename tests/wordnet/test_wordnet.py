"""With the real WordNet and SemCor, and NLTK as the oracle."""

import csv
import inspect
import json
import os
from random import Random

import pytest
import spacy

import wsdmeta
from standins import BANK
from wsdmeta.datasets import fetch
from wsdmeta.formats.builtin.unified import read_unified
from wsdmeta.progress import silent
from wsdmeta.wordnet import corpora
from wsdmeta.wordnet.inventory import open_inventory

RIVER, SLOPE = "Reeds grew on the muddy bank of the river.", "bank%1:17:01::"
TAGS = {"NOUN": "reeds bank river dog dogs zorble", "VERB": "grew gave", "ADJ": "muddy hot"}
XML = """<?xml version="1.0" encoding="UTF-8" ?>
<corpus lang="en"><text id="d0">
<sentence id="d0.s0"><wf lemma="reed" pos="NOUN">Reeds</wf><wf>lined</wf><wf>the</wf><wf>river</wf>
<wf>'s</wf><instance id="t0" lemma="bank" pos="NOUN">banks</instance><wf>,</wf>
<instance id="t1" lemma="zorble" pos="NOUN">zorble</instance>
<instance id="t2" lemma="of_course" pos="VERB">of course</instance></sentence>
</text></corpus>"""


@pytest.fixture(scope="module")
def wn(shared, tmp_path_factory):
    """Also puts in place of spaCy's English pipeline one that knows a few words."""
    import nltk

    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"POS": "X"})
    for tag, words in TAGS.items():
        ruler.add([[{"LOWER": {"IN": words.split()}}]], {"POS": tag})
    ruler.add([[{"LOWER": "up"}]], {"POS": "ADP", "TAG": "RP"})
    nlp.to_disk(pipeline := tmp_path_factory.mktemp("pipeline"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NLTK_DATA", str(shared / "data/nltk_data"))
        patch.setenv("WSDMETA_SPACY", str(pipeline))
        patch.setattr(nltk.data, "path", [os.environ["NLTK_DATA"]])
        yield nltk.corpus.wordnet


def senses(run):
    assert run.code == 0, run.err
    return [entry for line in run.out.splitlines() for entry in json.loads(line)["senses"]]


def test_the_index_agrees_with_nltk(wn):
    inventory, words = open_inventory(silent), sorted(wn.all_lemma_names())
    for word in ["good", "bank", *Random(0).sample(words, 400)]:
        theirs = {x.key().lower(): x.synset() for x in wn.lemmas(word)}
        ours = inventory.senses(word.replace("_", " "))
        assert {s.synset for s in ours} == {synset.name() for synset in theirs.values()}
        for sense in (sense for sense in ours if sense.entry.key in theirs):
            assert sense.entry.definition == theirs[sense.entry.key].definition()


def test_a_content_word_gets_its_key_synset_and_definition(wn, cli):
    found = senses(cli("disambiguate", "Reeds by the muddy river, zorble.", "--wordnet", "--json"))
    assert [entry["word"] for entry in found] == ["reed", "muddy", "river"]
    for entry in found:
        synset = wn.lemma_from_key(entry["sense"]).synset()
        assert (entry["synset"], entry["definition"]) == (synset.name(), synset.definition())


def test_multiword_entries_are_found_and_taught_words_come_first(wn):
    wsd = wsdmeta.Disambiguator.load(wordnet=True)
    find = lambda text: [(t.word, t.pos) for t in wsd._tagger.find(text)]  # noqa: E731
    assert find("She gave up hot dogs.") == [("give up", "v"), ("hot dog", "n")]
    wsd.teach("dog", {"pet": "My [dog] barks."})
    assert find("She gave up hot dogs.") == [("give up", "v"), ("hot", "a"), ("dog", "")]


def test_only_the_named_words_are_tagged_beside_the_taught_ones(wn, cli, write):
    source = write("in.csv", f"text\n{RIVER}\n")
    (row,) = csv.DictReader(cli("annotate", source, "--wordnet", "-w", "bank").out.splitlines())
    assert (row["sense"], row["synset"], row["flag"]) == (SLOPE, "bank.n.01", "ok")
    run = cli("disambiguate", RIVER, "--wordnet", "-w", "river", "-w", "bank", "-e", BANK, "--json")
    assert [(e["sense"], "synset" in e) for e in senses(run)] == [
        ("river", False),
        ("river%1:17:00::", True),
    ]
    assert (
        'WordNet has no word "zorble"' in cli("annotate", source, "--wordnet", "-w", "zorble").err
    )


def test_conllu_brings_its_own_lemmas_and_a_wrong_tag_is_survived(wn, cli, write):
    words = [("The", "the", "DET"), ("geese", "goose", "ADV"), ("honked", "honk", "VERB")]
    lines = (f"{n}\t" + "\t".join(word) + "\t_" * 6 + "\n" for n, word in enumerate(words, 1))
    source = write("in.conllu", "".join(lines))
    found = senses(cli("annotate", source, "--wordnet", "--to", "jsonl"))
    assert [entry["sense"].partition(":")[0] for entry in found] == ["goose%1", "honk%2"]
    assert f"Sense={found[0]['sense']}|" in cli("annotate", source, "--wordnet").out


def test_the_spacy_component_uses_its_pipelines_tags(wn):
    nlp = spacy.load(os.environ["WSDMETA_SPACY"])
    nlp.add_pipe("wsdmeta", config={"wordnet": ["bank"]})
    doc = nlp(RIVER)
    (span,) = doc.spans["senses"]
    assert (span.text, span.label_, span._.wsd["synset"]) == ("bank", SLOPE, "bank.n.01")


def test_lesk_stands_in_for_nltks(wn):
    from nltk.wsd import lesk

    ours, theirs = (inspect.signature(f).parameters.values() for f in (wsdmeta.lesk, lesk))
    assert [(p.name, p.default) for p in ours] == [(p.name, p.default) for p in theirs]
    assert wsdmeta.lesk(RIVER.split(), "bank", "n") == wn.synset("bank.n.01")
    money = ["The", "banks", "raised", "their", "interest", "rates"]
    assert wsdmeta.lesk(money, "banks", "n") == wn.synset("depository_financial_institution.n.01")
    assert wsdmeta.lesk(money, "bank", synsets=wn.synsets("bank")[:1]) == wn.synset("bank.n.01")
    assert wsdmeta.lesk(money, "zorble") is wsdmeta.lesk(money, "bank", "r") is None


@pytest.mark.parametrize("name", ["s.csv", "s.xlsx", "s.jsonl"])
def test_a_starter_file_teaches_its_senses_and_is_not_overwritten(wn, cli, wsd, tmp_path, name):
    run = cli("senses", "bank", "--pos", "n", "-o", path := tmp_path / name)
    assert SLOPE in run.out
    wsd.teach_file(path)
    assert wsd.senses == {"bank": [synset.name() for synset in wn.synsets("bank", "n")]}
    assert wsd.predict(RIVER)[0].sense == "bank.n.01"
    assert "already exists" in cli("senses", "bank", "-o", path).err


def test_xml_gets_a_key_for_each_instance_that_wordnet_has(wn, cli, write, tmp_path):
    run = cli("annotate", write("a.data.xml", XML), "--wordnet", "-o", tmp_path / "a.key")
    assert run.code == 0, run.err
    first, last = (tmp_path / "a.key").read_text().splitlines()
    assert (first, last.partition("%")[0]) == (f"t0 {SLOPE}", "t2 of_course")


def test_keys_are_scored_as_the_official_scorer_does(wn, cli, write):
    gold = (
        f"a.d0.s0.t0 {SLOPE}\na.d0.s0.t1 bank%1:04:00:: bank%1:14:00::\nb.d0.s0.t0 bank%2:31:02::"
    )
    answers = f"a.d0.s0.t0 {SLOPE}\na.d0.s0.t1 bank%1:04:00::\na.d0.s0.t1 {SLOPE}\nstray x\n"
    run = cli("evaluate", write("g.key.txt", gold), write("a.key", answers), "--json")
    scores = {s["part"]: list(s.values())[1:] for s in map(json.loads, run.out.splitlines())}
    assert scores["all"] == pytest.approx([3, 2, 0.75, 0.5, 0.6])
    assert scores["a"] == scores["nouns"] == [2, 2, 0.75, 0.75, 0.75]
    assert (scores["not the commonest sense"][0], scores["never in SemCor"][0]) == (2, 1)


def test_the_first_sense_scores_what_was_published(wn, shared, write):
    inventory, data = open_inventory(silent), shared / "data/raganato/ALL/ALL.data.xml"
    letters = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
    lines = (
        f"{t.id} {inventory.senses(t.lemma.replace('_', ' '), letters[t.pos])[0].entry.key}\n"
        for row in read_unified(str(data)).rows
        for t in row.instances
    )
    scores = wsdmeta.score_keys(data, write("first.key", "".join(lines)))
    assert [round(100 * s.f1, 1) for s in scores[:6]] == [65.2, 66.8, 66.2, 55.2, 63.0, 67.8]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</text>", "", "line 7: this is not well-formed XML"),
        (' id="t1"', "", "line 5: this <instance> has no id"),
        ("<wf>the</wf>", "the", "line 3: this text is outside"),
        ("<corpus", '<!DOCTYPE c [<!ENTITY a "b">]><corpus', "entities may not be declared"),
        ("corpus", "TEI", ".xml files cannot be read if they start with"),
    ],
)
def test_bad_xml_is_refused(cli, write, tmp_path, old, new, message):
    source = write("a.data.xml", XML.replace(old, new))
    run = cli("annotate", source, "-e", BANK, "-o", tmp_path / "a.key")
    assert (run.code, message in run.err, (tmp_path / "a.key").exists()) == (2, True, False)


def test_missing_data_is_downloaded_once_and_announced(toy_data, tmp_path, monkeypatch):
    def download(names, report):
        asked.append(names)
        corpora.own_folder().parent.mkdir()
        corpora.own_folder().symlink_to(toy_data / "nltk_data")

    asked = []
    monkeypatch.setenv("WSDMETA_CACHE", str(tmp_path))
    monkeypatch.delenv("NLTK_DATA", raising=False)
    monkeypatch.setattr("nltk.data.path", [])
    monkeypatch.setattr(fetch, "fetch", download)
    with pytest.warns(wsdmeta.WsdmetaWarning, match="being downloaded once"):
        expected = wsdmeta.wordnet_senses("word0")
    (index,) = (tmp_path / "wordnet").iterdir()
    index.write_bytes(index.read_bytes()[:-9] + b"the damage")
    assert (wsdmeta.wordnet_senses("word0"), asked) == (expected, [["wordnet", "semcor"]])
