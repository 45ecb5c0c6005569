import json

import pytest

import wsdmeta
from wsdmeta.formats.corpus import read_corpus


@pytest.fixture
def tag(bank, tmp_path):
    """Annotate into a file of the given name. Gives the rows of a .jsonl, or else the path."""

    def tag(source, name="out.jsonl", **options):
        output = tmp_path / name
        bank.annotate(source, output, **options)
        if name.endswith(".jsonl"):
            return list(map(json.loads, output.read_text("utf-8").splitlines()))
        return output

    return tag


@pytest.fixture
def rows_of(write):
    """Write a file, and read it as a corpus."""
    return lambda name, content: list(read_corpus(write(name, content), {}).rows())


@pytest.fixture
def texts_of(rows_of):
    return lambda name, content: [row.text() for row in rows_of(name, content)]


@pytest.fixture
def lines_of(write):
    """Write a file, and give the line of each use of "bank" in it."""

    def lines_of(name, content):
        return [row["line"] for row in wsdmeta.concordance(write(name, content), "bank")]

    return lines_of
