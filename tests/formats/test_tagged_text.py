"""Vertical files, and word_TAG text."""

import json

import pytest

from standins import BANK
from wsdmeta.formats.annotated.tagged_words import universal_tag

TOKENS = [("Banks", "NNS", "bank"), ("charged", "VBD", "charge"), ("us", "PP", "us"), (".",) * 3]
RIVER = "we_PPIS2 tied_VVD the_AT canoe_NN1 to_II the_AT muddy_JJ bank_NN1"
MONEY = "the_AT bank_NN1 turned_VVD down_RP my_APPGE mortgage_NN1"


def described(row):
    return [(row.text()[slice(*token.span)], token.pos, token.lemma) for token in row.markup.tokens]


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("a.vrt", "{0}\t{1}\t{2}\n"),
        ("a.vert", "{0}\t{2}-n\t{1}\n"),
        ("treetagger.txt", "{0}\t{1}\t{2}\r\n"),
        ("a.txt", "{0}_{1}_{2} "),
    ],
)
def test_tags_and_lemmas_stay_on_the_row(rows_of, name, layout):
    (row,) = rows_of(name, "".join(layout.format(*token) for token in TOKENS))
    assert row.text() == "Banks charged us."
    assert described(row) == [
        ("Banks", "NOUN", "bank"),
        ("charged", "VERB", "charge"),
        ("us", "PRON", "us"),
        (".", "PUNCT", "."),
    ]


def test_a_vertical_files_structures_give_sentences_and_columns(rows_of, lines_of):
    content = (
        '<text year="1990" title="A &amp; B">\n<s>\nDr\n.\n<name>\nLee\n</name>\n&lt;\nbank\n</s>\n'
        "</text>\n<text year='1991'>\n<s>\nbank\n<g/>\n-\n<g/>\nowned\n</s>\n</text>\n"
    )
    assert [row.fields for row in rows_of("a.txt", content)] == [
        {"line": 3, "text_year": "1990", "text_title": "A & B", "text": "Dr. Lee < bank"},
        {"line": 14, "text_year": "1991", "text": "bank-owned"},
    ]
    assert lines_of("a.vrt", content) == [9, 14]


def test_annotate_judges_tagged_words_in_their_sentences_line_for_line(cli, write):
    content = f"{RIVER}\n\n{MONEY}\n"
    for run in (
        cli("annotate", write("a.txt", content), "-e", BANK),
        cli("annotate", "-", "-e", BANK, stdin=content.encode()),
    ):
        rows = list(map(json.loads, run.out.splitlines()))
        assert [row["tagged"] for row in rows] == content.splitlines()
        assert [use["sense"] for row in rows for use in row["senses"]] == ["river", "money"]


def test_tags_may_follow_a_slash_and_lines_may_be_wrapped(texts_of, lines_of):
    content = "The/at old/jj man/nn sat/vbd on/in the/at\nbank/nn and/or/cc slept/vbd ./.\n"
    assert texts_of("a.txt", content) == ["The old man sat on the bank and/or slept."]
    assert lines_of("a.txt", content) == [2]


@pytest.mark.parametrize(
    "content",
    [
        "MAX_SIZE\nMIN_SIZE\n",
        "Set MAX_SIZE and/or bank_ID first.\n",
        "src/main docs/intro tests/unit\n",
        "bank\nriver\nmoney\n",
        "bank\tmoney\nbanks\triver\n",
        "<s>The bank shut.</s>\n",
    ],
)
def test_other_text_is_not_taken_for_tagged_text(tag, write, content):
    rows = tag(write("a.txt", content), unit="line")
    assert [row["text"] for row in rows] == content.splitlines()


@pytest.mark.parametrize(
    ("universal", "tags"),
    [
        ("NOUN", "NOUN NN NNS NN1 NN2 nn-tl"),
        ("PROPN", "PROPN NNP NNPS NP0 NP1"),
        ("VERB", "VERB VB VBD VVD VV0"),
        ("ADJ", "ADJ JJ JJR AJ0"),
        ("ADV", "ADV RB RR AV0"),
        ("PRT", "RP AVP"),
        ("PUNCT", "PUNCT PUN , SENT"),
        ("X", "X FW"),
    ],
)
def test_the_usual_tag_sets_become_universal_tags(universal, tags):
    assert set(map(universal_tag, tags.split())) == {universal}
