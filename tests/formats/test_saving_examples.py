"""Examples saved in a new file, or among a user's own."""

import gzip
import json

import openpyxl
import pytest

from sheets import cells, save_sheet
from wsdmeta import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.formats.examples.editor import NewExample
from wsdmeta.formats.examples.saving import EditedExamples, save_glossary
from wsdmeta.formats.options import Reading

ANSWER = NewExample("bank", Example("=a bank", (3, 7), "-side"))
GLOSSARY = [
    NewExample("bank", Example("a [bank]", label="side"), definition="sloping land"),
    NewExample("bank", Example("", label="firm"), definition="a lender"),
    NewExample("bank", Example("my [bank]", label="firm")),
]
GLOSSARY_CSV = (
    b"word,sense,definition,text\r\n"
    b"bank,side,sloping land,a [bank]\r\n"
    b"bank,firm,a lender,\r\n"
    b"bank,firm,,my [bank]\r\n"
)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("a.txt", "-side: =a [bank]\n"),
        ("a.csv", "\ufeffword,sense,text\r\nbank,'-side,'=a [bank]\r\n"),
        ("a.tsv", "word\tsense\ttext\r\nbank\t'-side\t'=a [bank]\r\n"),
        (
            "a.jsonl",
            '{"word": "bank", "sense": "-side", "text": "=a bank", "start": 3, "end": 7}\n',
        ),
    ],
)
def test_a_new_file_is_written_in_the_format_of_its_extension(tmp_path, name, expected):
    EditedExamples(tmp_path / name, Reading()).save([ANSWER])
    assert (tmp_path / name).read_bytes() == expected.encode()


def test_a_table_keeps_its_layout_and_encoding_and_gets_senses_in_its_own_rows(write):
    before = 'text;sense\r\n"a café\r\nbank";\r\nmy bank'
    path = write("a.csv", before, "cp1252")
    file = EditedExamples(path, Reading(encoding="cp1252"))
    own_rows = [
        NewExample("bank", Example("", label=sense), n) for sense, n in [("é", 2), ("b", 4)]
    ]
    file.save([*own_rows, ANSWER])
    after = "text;sense\r\n\"a café\r\nbank\";é\r\nmy bank;b\r\n'=a [bank];'-side\r\n"
    assert path.read_bytes() == after.encode("cp1252")
    file.save([])
    assert path.read_bytes() == before.encode("cp1252")


def test_saving_fewer_answers_in_a_workbook_takes_the_others_back(tmp_path):
    path = save_sheet(tmp_path / "a.xlsx", [["text", "sense"], ["my bank"]])
    file = EditedExamples(path, Reading())
    file.save([NewExample("bank", Example("", label="firm"), 2), ANSWER])
    assert cells(path) == [["text", "sense"], ["my bank", "firm"], ["=a [bank]", "-side"]]
    file.save([ANSWER])
    assert cells(path) == [["text", "sense"], ["my bank", None], ["=a [bank]", "-side"]]


def test_a_json_list_that_is_named_jsonl_is_not_added_to(write):
    with pytest.raises(WsdmetaError, match="cannot be saved in this format, which is read as json"):
        EditedExamples(write("a.jsonl", '[{"sense": "firm", "text": "my [bank]"}]'), Reading())


def test_a_glossary_has_a_column_of_definitions(tmp_path):
    for name in ("a.csv", "a.csv.gz", "a.xlsx", "a.jsonl"):
        save_glossary(tmp_path / name, GLOSSARY, force=False)
    assert (tmp_path / "a.csv").read_bytes() == GLOSSARY_CSV
    assert gzip.decompress((tmp_path / "a.csv.gz").read_bytes()) == GLOSSARY_CSV
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames == ["senses"]
    assert cells(tmp_path / "a.xlsx")[2] == ["bank", "firm", "a lender", None]
    assert list(map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines()))[1:] == [
        {"word": "bank", "sense": "firm", "definition": "a lender"},
        {"word": "bank", "sense": "firm", "text": "my [bank]"},
    ]


@pytest.mark.parametrize("name", ["a.txt", "a.json", "a"])
def test_a_glossary_needs_a_format_that_can_hold_it(tmp_path, name):
    with pytest.raises(WsdmetaError, match="definitions cannot be saved in this format"):
        save_glossary(tmp_path / name, GLOSSARY, force=False)


def test_a_glossary_replaces_a_file_only_by_force(write):
    path = write("a.csv", "precious")
    with pytest.raises(WsdmetaError, match="already exists"):
        save_glossary(path, GLOSSARY, force=False)
    assert path.read_text() == "precious"
    save_glossary(path, GLOSSARY, force=True)
    assert path.read_bytes() == GLOSSARY_CSV
