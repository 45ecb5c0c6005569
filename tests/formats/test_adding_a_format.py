"""A format that the program has never heard of works everywhere once its record is listed."""

import gzip
import json
import subprocess
import sys

import pytest

import wsdmeta
from standins import BANK
from tagged_rows import MONEY, RIVER
from wsdmeta.formats import catalog
from wsdmeta.formats.corpus import read_corpus
from wsdmeta.formats.format import Document, InputFormat, OutputFormat
from wsdmeta.formats.results import AnswerShape
from wsdmeta.formats.rows import Row
from wsdmeta.formats.writing import plan_output

TOY_FILE = f"TOY\n> {RIVER}\nan aside\n> {MONEY}\n"


def read_toy(file):
    lines = file.text().lines()
    return Document(Row(n, {"text": line[2:].strip()}) for n, line in lines if line[0] == ">")


def write_toy(file, results, how):
    for result in results:
        file.write(f"{result.row.line} is {result.predictions[0].sense}\n")


def companions(path):
    return [path.with_suffix(".csv")]


TOY = InputFormat(
    name="toy",
    extensions=(".toy",),
    read=read_toy,
    companions=companions,
    recognises=lambda source: source.first_line() == "TOY\n",
)
TOY_OUTPUT = OutputFormat("toy", (".toy",), write_toy, companions=companions)
READ_ONLY = InputFormat(
    name="odt",
    extensions=(".odt",),
    read=lambda file: Document(iter([Row(1, {"text": file.binary().read()[::-1].decode()})])),
)


@pytest.fixture(autouse=True)
def _listed(monkeypatch):
    monkeypatch.setattr(catalog, "INPUTS", (*catalog.INPUTS, TOY, READ_ONLY))
    monkeypatch.setattr(catalog, "OUTPUTS", (*catalog.OUTPUTS, TOY_OUTPUT))


def texts(run):
    return [json.loads(line)["text"] for line in run.out.splitlines()]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.toy", TOY_FILE, []),
        ("a.TOY.gz", gzip.compress(TOY_FILE.encode(), mtime=0), []),
        ("a.txt", TOY_FILE, []),
        ("a.json", TOY_FILE, ["--from", "toy"]),
    ],
    ids=["extension", "gzip", "content", "name"],
)
def test_it_is_read_by_its_extension_its_content_or_its_name(cli, write, name, content, options):
    assert texts(cli("annotate", write(name, content), "-e", BANK, *options)) == [RIVER, MONEY]


def test_a_file_that_the_user_calls_text_is_not_recognised_as_anything_else(cli, write):
    run = cli("annotate", write("a.txt", TOY_FILE), "-e", BANK, "--from", "text")
    assert texts(run) == TOY_FILE.splitlines()


@pytest.mark.parametrize(("name", "options"), [("out.toy", []), ("out.json", ["--to", "toy"])])
def test_it_is_written_by_its_extension_or_its_name(cli, write, tmp_path, name, options):
    cli("annotate", write("a.toy", TOY_FILE), "-e", BANK, "-o", tmp_path / name, *options)
    assert (tmp_path / name).read_text() == "2 is river\n4 is money\n"


def test_it_is_found_in_a_folder_and_its_companion_is_not(cli, write, tmp_path):
    write("a.toy", TOY_FILE)
    write("a.csv", "text\nnotes on the bank\n")
    assert texts(cli("annotate", tmp_path, "-e", BANK)) == [RIVER, MONEY]


def test_its_companions_count_among_the_files_read_and_written(write, tmp_path):
    corpus = read_corpus(write("a.toy", TOY_FILE), {})
    shape = AnswerShape(["sense"], per_occurrence=True)
    with corpus.open() as opened:
        output = plan_output(corpus, opened, tmp_path / "b.toy", None, shape)
    companion = write("a.csv", "notes")
    with pytest.raises(wsdmeta.WsdmetaError, match="would replace an input"):
        corpus.protected().check(companion)
    assert output.companions == [tmp_path / "b.csv"]


def test_a_binary_format_may_be_read_only_and_take_an_extension_that_was_refused(cli, write):
    path = write("a.odt", RIVER[::-1])
    assert texts(cli("annotate", path, "-e", BANK)) == [RIVER]
    refused = cli("annotate", path, "-e", BANK, "-o", path.with_stem("b"))
    assert ".odt files cannot be written" in refused.err


def test_messages_offer_it_only_for_what_it_can_do(cli, write):
    path = write("a.txt", RIVER)
    assert "pdf, toy, odt." in cli("annotate", path, "-e", BANK, "--from", "other").err
    assert "key, toy." in cli("annotate", path, "-e", BANK, "--to", "other").err


def test_listing_the_formats_imports_none_of_their_libraries():
    program = "import sys, wsdmeta.formats.writing; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "wsdmeta.formats.excel.xlsx" in modules
    assert {"openpyxl", "pyarrow"}.isdisjoint(modules)
