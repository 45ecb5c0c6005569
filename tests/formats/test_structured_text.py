"""Text that has a structure is read by that structure, or refused. It is never taken for prose."""

import pytest

import wsdmeta

CONCORDANCES = {
    "Sketch Engine": 'corpus: demo\nsize: 1\nquery: Query:[lc="bank"]\nReference,Sentence\n'
    "doc#1 | the bank shut . </s><s> By the <coll>bank</coll> we sat </s>\n",
    "corpquery": "#1462 the bank shut . By the < bank > we sat \n",
    "CQP": "     3126: the bank shut . By the <bank> we sat\n",
    "CQP's attributes": "  3126: <text_id t0><year 1990>: the bank shut . By the <bank> we sat\n",
}
CHAT = """\
@UTF8
@Begin
@Comment:\tby the bank
*FAT:\t&-um where is <the bank> [/] the
\tbank@q (.) xxx ? \x15100_200\x15
%mor:\tn|bank ?
\tn|bank
*CHI:\t(be)cause it shut [= the bank] +...
@End
"""
CONLLU = """\
# text = The bank
1\tThe\tthe\tDET\tDT\t_\t2\tdet\t_\t_\tbank\t_
2\tbank\tbank\tNOUN\tNN\t_\t0\troot\t_\t_\tbank\tn.GROUP

"""
VERTICAL = """\
<text id="a" title='The "bank'>
<!-- a bank > -->
<s>
The\tDT\tthe
bank\tNN\tbank
</s>
</text>
"""


def lines_in(path):
    return [(x["left"], x["hit"], x["right"]) for x in wsdmeta.concordance(path, "bank")]


@pytest.mark.parametrize("content", CONCORDANCES.values(), ids=CONCORDANCES)
def test_only_the_marked_hits_of_a_printed_concordance_count(write, content):
    ((left, hit, right),) = lines_in(write("a.txt", content))
    assert (left.endswith("By the"), hit, right) == (True, "bank", "we sat")


def test_a_line_with_no_hit_is_reported(rows_of):
    rows = rows_of("a.txt", CONCORDANCES["CQP"] * 9 + "stray words\n")
    assert [row.line for row in rows if row.error] == [10]


@pytest.mark.parametrize("text", ["1: The bank is shut.", "#1 The bank", "1990: if a < b > c then"])
def test_numbered_prose_is_no_concordance(texts_of, text):
    assert texts_of("a.txt", text) == [text]


@pytest.mark.parametrize("name", ["a.cha", "a.txt"])
def test_only_what_was_spoken_is_read_in_chat(rows_of, name):
    assert [row.fields for row in rows_of(name, CHAT)] == [
        {"line": 4, "text": "where is the bank the bank ?", "speaker": "FAT"},
        {"line": 8, "text": "because it shut ...", "speaker": "CHI"},
    ]


@pytest.mark.parametrize("name", ["a.conllulex", "a.conll", "a.conllu"])
def test_conllu_keeps_its_further_columns(write, tag, name):
    assert lines_in(write(name, CONLLU)) == [("The", "bank", "")]
    cells = tag(write(name, CONLLU), "out.conllu").read_text().splitlines()[2].split("\t")
    assert (cells[9].startswith("Sense="), cells[10:]) == (True, ["bank", "n.GROUP"])


@pytest.mark.parametrize("name", ["a.vrt", "a.xml", "a.txt"])
def test_a_vertical_file_is_known_under_any_name(write, name):
    assert lines_in(write(name, VERTICAL)) == [("The", "bank", "")]


def test_a_table_with_a_header_is_no_concordance(write):
    table = "id,year,passage,source\n1,1901,The bank shut.,a.txt\n2,1902,The bank opened.,b.txt\n"
    with pytest.raises(wsdmeta.WsdmetaError, match="text_column"):
        lines_in(write("a.csv", table))


@pytest.mark.parametrize(
    ("content", "format"),
    [
        (r"{\rtf1\ansi The bank.\par}", "RTF"),
        ("% A paper\n\\documentclass{article}\nThe bank.", "LaTeX"),
        ("From: ann\r\nMIME-Version: 1.0\r\n\r\nThe ba=\r\nnk.", "mail"),
        ("PMID- 1\nAB  - The bank.", "a bibliography"),
        ("( (S (NP (DT The) (NN bank)) (VP (VBD shut))))", "a treebank"),
    ],
)
def test_another_format_is_refused_with_its_name(cli, write, content, format):
    path = write("a.txt", content)
    refused = cli("concordance", path, "-w", "bank")
    assert (refused.code, refused.out) == (2, "")
    assert f"a.txt: this is {format}" in refused.err
    assert cli("concordance", path, "-w", "bank", "--from", "text").code == 0


def test_a_refusal_says_how_to_convert(rows_of):
    with pytest.raises(wsdmeta.WsdmetaError, match=r"soffice --convert-to docx \S+a\.odt"):
        rows_of("a.odt", b"PK")


def test_a_sentence_is_not_cut_at_a_citation(write):
    path = write("a.txt", "Li et al. [2011] saw the bank. So did Wu. [3] The bank shut.")
    sentences = [row["sentence"] for row in wsdmeta.concordance(path, "bank")]
    assert sentences == ["Li et al. [2011] saw the bank.", "The bank shut."]
