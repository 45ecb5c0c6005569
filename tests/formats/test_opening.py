"""Gzip, folders and pipes, whatever the format."""

import gzip
import io
import json
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from standins import BANK
from tagged_rows import MONEY, RIVER, found
from wsdmeta.formats.streams.pipe import Pipe
from wsdmeta.formats.streams.text import TextFile


@pytest.mark.parametrize("extension", ["txt", "jsonl", "json", "csv", "tsv", "xlsx", "ann"])
def test_gzip_in_and_out_changes_nothing(tag, write, extension):
    both = "My bank charges fees; its office is on the muddy bank of the river."
    source = write("source.txt", both)
    packed = tag(source, f"a.{extension}.gz")
    plain = write(f"b.{extension}", gzip.decompress(packed.read_bytes()))
    if extension == "ann":
        write("b.txt", gzip.decompress(packed.with_name("a.txt.gz").read_bytes()))
    rows = found(tag(packed))
    assert rows == found(tag(plain))
    assert rows == [[("bank", "money"), ("bank", "river")]]


def test_a_folder_goes_to_one_file_or_to_a_folder_like_it(cli, tag, tmp_path, write):
    (tmp_path / "in/deep").mkdir(parents=True)
    write("in/a.txt", f"{RIVER}\n")
    write("in/deep/b.jsonl", json.dumps({"text": MONEY, "file": "mine"}))
    write("in/.hidden.txt", MONEY)
    first, second = tag(tmp_path / "in")
    assert (first["file"], second["file"]) == (str(tmp_path / "in/a.txt"), "mine")
    assert second["wsd_file"].endswith("b.jsonl")
    copy = tag(tmp_path / "in", "out")
    assert (copy / "a.txt").read_text() == "We moored by the muddy bank{river}.\n"
    assert json.loads((copy / "deep/b.jsonl").read_text())["senses"] == second["senses"]
    for output in ("in", "in/a.txt"):
        assert cli("annotate", tmp_path / "in", "-e", BANK, "-o", tmp_path / output).code == 2


@pytest.mark.parametrize("options", [{}, {"input_format": "csv"}])
def test_a_pipe_that_claims_to_be_seekable_is_read_whole(tag, monkeypatch, options):
    class AsOnWindows(io.FileIO):
        def seekable(self):
            return True

        def tell(self):
            return 0

        def seek(self, *_):
            return 0

    reading, writing = os.pipe()
    with open(writing, "w") as file:
        file.write(f"text\n{RIVER}\n{MONEY}\n")
    with io.TextIOWrapper(io.BufferedReader(AsOnWindows(reading))) as pipe:
        monkeypatch.setattr(sys, "stdin", pipe)
        assert found(tag("-", **options))[-2:] == [[("bank", "river")], [("bank", "money")]]


@given(st.text("aé🏦\r\n ", max_size=30), st.integers(1, 5))
def test_a_pipe_gives_the_lines_of_a_file_however_its_bytes_arrive(text, size):
    class Trickle(io.BytesIO):
        def read1(self, _):
            return self.read(size)

    file = Trickle(text.encode())
    piped = Pipe(file, file.read(size), "", None)
    assert list(piped.lines()) == list(TextFile(io.BytesIO(text.encode()), "", "utf-8").lines())
