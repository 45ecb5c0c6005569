import json

import pytest

from wsdmeta import WsdmetaError, WsdmetaWarning
from wsdmeta.formats.corpus import read_corpus
from wsdmeta.formats.options import FOR_EXAMPLES
from wsdmeta.lexicon.example_files import read_examples
from wsdmeta.lexicon.examples import marked
from wsdmeta.lexicon.resolving import resolve

TABLE = """word,sense,text
bank,money,The [bank] froze my café's account.
bank,river,Reeds lined both banks.
"""
TAUGHT = [
    ("bank", "money", "The [bank] froze my café's account."),
    ("bank", "river", "Reeds lined both [banks]."),
]


def examples_in(path):
    examples = read_examples(read_corpus(path, {}, FOR_EXAMPLES))
    return [(x.word, x.sense, marked(x.example)) for x in resolve(examples, "en", {}).examples]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", TABLE),
        ("a.tsv", TABLE.replace(",", "\t")),
        ("semicolons.csv", TABLE.replace(",", ";").replace("\n", "\r\n")),
        ("synonyms.CSV", TABLE.replace("word,sense,text", "Lemma,Label, Sentence") + ",,\n\n"),
        ("bom.csv", TABLE.encode("utf-8-sig")),
        ("a.txt", "# a comment\n\n" + "".join(f"{s}: {t}\r" for _, s, t in TAUGHT)),
        ("a.jsonl", "".join(json.dumps({"sense": s, "text": t}) + "\n" for _, s, t in TAUGHT)),
    ],
)
def test_every_form_of_a_file_teaches_the_same(write, name, content):
    assert examples_in(write(name, content)) == TAUGHT


def test_offsets_come_before_brackets(write):
    row = {"word": "key#1", "sense": "a", "text": "[1] the bank", "start": 8, "end": 12}
    assert examples_in(write("a.jsonl", json.dumps(row))) == [("key#1", "a", "[1] the [bank]")]


def test_an_ambiguous_form_takes_the_lemma_of_the_other_rows(write):
    taught = examples_in(write("a.txt", "a: Green [leaves].\nb: She [left].\nc: We [leave] now."))
    assert {word for word, *_ in taught} == {"leave"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "a.csv",
            TABLE + "bank,x,A bank by a bank\n",
            r"a.csv, line 4: .*twice.*\n.*A \[bank\] by",
        ),
        ("a.csv", TABLE + "bank,x,No such word\n", "line 4: .*does not occur"),
        ("a.csv", TABLE + "bank,x,\n", "line 4: .*neither a text nor a definition"),
        ("a.csv", TABLE + "bank,x,Well, a bank\n", "line 4: .*4 cells"),
        ("a.csv", TABLE + 'bank,x,"The bank\n', "line 4: a quote opens"),
        ("a.csv", "a,b\n1,2\n", 'line 1: no column is headed "text"'),
        ("a.txt", "a: The [bank].\nThe [bank]: shut\n", "line 2: .*has no sense"),
        ("a.txt", "a: The bank.\n", "line 1: no word is marked"),
        ("a.txt", "a: The [bank] and the [river].\n", "line 1: different words"),
        ("a.txt", "\n", "a.txt: this file has no examples"),
        ("a.jsonl", '{"sense": "a", "text": "[bank]"}\n{"sense": ', "line 2: .*not valid JSON"),
        ("a.jsonl", '{"sense": "a", "text": "ab", "start": 1, "end": 9}', "line 1: 1 to 9 is not"),
        ("a.jsonl", '{"sense": "a", "text": 7}', "line 1: text is not a string"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "not a text file"),
    ],
)
def test_a_bad_file_names_line_cause_and_remedy_and_teaches_nothing(
    wsd, write, name, content, message
):
    with pytest.raises(WsdmetaError, match=message) as raised:
        wsd.teach_file(write(name, content))
    assert raised.value.remedy
    assert wsd.senses == {}


def test_one_text_under_two_senses_warns_with_both_lines(wsd, write):
    with pytest.warns(WsdmetaWarning, match="line 1 and .*line 3: the same example"):
        wsd.teach_file(write("a.txt", "a: The [bank].\na: A [bank].\nb: The [bank]."))


def test_senses_that_differ_only_in_case_warn_and_stay_apart(wsd):
    with pytest.warns(WsdmetaWarning, match='"River" and "river"'):
        wsd.teach("bank", {"River": "A muddy bank.", "river": "A steep bank."})
    assert wsd.senses == {"bank": ["River", "river"]}


@pytest.mark.parametrize(
    ("word", "examples"),
    [
        ("", {"a": "[b]"}),
        ("b", {}),
        ("b", {"a": []}),
        ("b", {"a": [None]}),
        ("b", ["[b]"]),
        ("b", {1: "b"}),
    ],
)
def test_wrong_python_values_show_how_to_call(wsd, word, examples):
    with pytest.raises(WsdmetaError, match="Call it like this"):
        wsd.teach(word, examples)


def test_teaching_again_adds_and_forgetting_removes(bank):
    text = "The pilot put the plane into a steep bank."
    bank.predict(text)
    bank.teach("Bank", {"tilt": "The aircraft went into a sharp [bank] to the left."})
    assert bank.predict(text)[0].sense == "tilt"
    bank.forget("bank")
    assert bank.predict(text) == []
