"""The standard test sets: XML in, a file of sense keys out, and its score."""

import json
import xml.etree.ElementTree as ET

import pytest

import wsdmeta
from mini_wordnet import LENDER, SLOPE
from standins import BANK
from wsdmeta.datasets.wordnet import Database

XML = """<?xml version="1.0" encoding="UTF-8" ?>
<corpus lang="en"><text id="d0">
<sentence id="d0.s0"><wf lemma="reed" pos="NOUN">Reeds</wf><wf>lined</wf><wf>the</wf><wf>river</wf>
<wf>'s</wf><instance id="t0" lemma="bank" pos="NOUN">banks</instance><wf>,</wf>
<instance id="t1" lemma="zorble" pos="NOUN">zorble</instance>
<instance id="t2" lemma="of_course" pos="VERB">of course</instance></sentence>
</text></corpus>"""
TILT = "bank%1:04:00::"
RELY = "bank%2:31:00::"


def test_xml_gets_a_key_for_each_instance_that_wordnet_has(wn, cli, write, tmp_path):
    run = cli("annotate", write("a.data.xml", XML), "--wordnet", "-o", tmp_path / "a.key")
    assert run.code == 0, run.err
    first, last = (tmp_path / "a.key").read_text().splitlines()
    assert (first, last.partition("%")[0]) == (f"t0 {SLOPE}", "t2 of_course")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</text>", "", "line 7: this is not well-formed XML"),
        (' id="t1"', "", "line 5: this <instance> has no id"),
        ("<wf>the</wf>", "the", "line 3: this text is outside"),
        ("<corpus", '<!DOCTYPE c [<!ENTITY a "b">]><corpus', "entities may not be declared"),
        ("corpus", "feed", ".xml files cannot be read if they start with"),
    ],
)
def test_bad_xml_is_refused(cli, write, tmp_path, old, new, message):
    source = write("a.data.xml", XML.replace(old, new))
    run = cli("annotate", source, "-e", BANK, "-o", tmp_path / "a.key")
    assert (run.code, message in run.err, (tmp_path / "a.key").exists()) == (2, True, False)


def test_keys_are_scored_as_the_official_scorer_does(wn, cli, write):
    gold = f"a.d0.s0.t0 {SLOPE}\na.d0.s0.t1 {TILT} {LENDER}\nb.d0.s0.t0 {RELY}"
    given = f"a.d0.s0.t0 {SLOPE}\na.d0.s0.t1 {TILT}\na.d0.s0.t1 {SLOPE}\nstray x\n"
    run = cli("evaluate", write("g.key.txt", gold), write("a.key", given), "--json")
    scores = {s["part"]: list(s.values())[1:] for s in map(json.loads, run.out.splitlines())}
    assert scores["all"] == pytest.approx([3, 2, 0.75, 0.5, 0.6])
    assert scores["a"] == scores["nouns"] == [2, 2, 0.75, 0.75, 0.75]
    assert (scores["not the commonest sense"][0], scores["never in SemCor"][0]) == (2, 1)


def test_a_satellites_key_may_have_the_digit_of_other_adjectives(wn, write):
    key = wn.lemma("muddy.s.01.muddy").key()
    gold = write("g.key.txt", f"t0 {key.replace('%5', '%3')}")
    assert wsdmeta.score_keys(gold, write("a.key", f"t0 {key}"))[0].f1 == 1


def test_keys_of_another_version_of_wordnet_get_a_warning(wn, cli, write):
    gold = write("g.key.txt", f"t0 {SLOPE}\nt1 bank%1:21:09::")
    run = cli("evaluate", gold, write("a.key", f"t0 {SLOPE}\nt1 {LENDER}"))
    assert 'g.key.txt: WordNet 3.0 lacks 1 of its sense keys, such as "bank%1:21:09::"' in run.err
    assert (run.code, run.err.count("WordNet 3.1")) == (0, 1)


def test_the_first_sense_scores_what_was_published(public_data, write, monkeypatch):
    monkeypatch.setenv("NLTK_DATA", str(public_data / "nltk_data"))
    tags = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
    first = {
        (entry.key.partition("%")[0], tags[entry.kind]): entry.key
        for entry in Database(public_data / "nltk_data/corpora/wordnet.zip")
        if entry.number == 1
    }
    data = public_data / "raganato/ALL/ALL.data.xml"
    lines = (
        f"{instance.get('id')} {first[instance.get('lemma'), instance.get('pos')]}\n"
        for instance in ET.parse(data).iter("instance")
    )
    scores = wsdmeta.score_keys(data, write("first.key", "".join(lines)))
    assert [round(100 * s.f1, 1) for s in scores[:6]] == [65.2, 66.8, 66.2, 55.2, 63.0, 67.8]
