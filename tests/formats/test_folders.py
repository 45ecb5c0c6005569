"""What is read of a folder, and what is said of the rest."""

import json
import os

import pytest

from standins import BANK


@pytest.fixture
def folder(tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    write("in/a.md", "The *bank* shut.\n")
    write("in/b.txt", "The bank opened.\n")
    write("in/c.xml", "<TEI><text><p>The bank failed.</p></text></TEI>")
    write("in/.hidden.txt", "The bank hid.\n")
    return tmp_path / "in"


def files(run):
    return [os.path.basename(json.loads(line)["file"]) for line in run.out.splitlines()]


def test_by_line_documents_are_skipped_with_one_notice(cli, folder, write):
    write("in/d.png", b"\x89PNG")
    write("in/e.xml", "<feed/>")
    run = cli("annotate", "in", "-e", BANK, "--unit", "line")
    assert (run.code, files(run)) == (0, ["b.txt"])
    (notice,) = [line for line in run.err.splitlines() if line.startswith("warning")]
    assert "2 files that cannot be read by line" in notice
    assert "2 files of another kind" in notice


@pytest.mark.parametrize("command", [("concordance",), ("annotate", "--unit", "paragraph")])
def test_by_paragraph_they_are_read(cli, folder, command):
    run = cli(*command, "in", "-e", BANK)
    assert files(run) == ["a.md", "b.txt", "c.xml"]
    assert "warning" not in run.err


def test_a_folder_of_documents_goes_to_a_folder_with_jsonl_for_what_is_only_read(cli, folder):
    cli("annotate", "in", "-e", BANK, "--unit", "paragraph", "-o", "out")
    assert sorted(os.listdir("out")) == ["a.md.jsonl", "b.txt", "c.xml.jsonl"]


def test_a_file_that_is_reached_twice_counts_once(cli, folder):
    (folder / "link.txt").symlink_to("b.txt")
    (folder / "loop").symlink_to(".")
    run = cli("concordance", "in", folder / "a.md", "-w", "bank")
    assert files(run) == ["a.md", "b.txt", "c.xml"]
    assert "2 files reached twice" in run.err
    assert "1 link to a folder" in run.err


def test_files_on_a_drive_that_numbers_none_are_not_taken_for_one(cli, folder, monkeypatch):
    stat = os.stat

    def unnumbered(*arguments, **options):
        mode, _, *rest = stat(*arguments, **options)
        return os.stat_result((mode, 0, *rest))

    monkeypatch.setattr(os, "stat", unnumbered)
    assert files(cli("concordance", "in", "in/a.md", "-w", "bank")) == ["a.md", "b.txt", "c.xml"]


def test_a_subfolder_that_cannot_be_read_is_reported(cli, folder, monkeypatch):
    (folder / "locked").mkdir()
    scandir = os.scandir

    def refusing(path):  # since no permission stops an administrator
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    run = cli("annotate", "in", "-e", BANK)
    assert f"1 folder that cannot be read ({os.path.join('in', 'locked')})" in run.err


@pytest.mark.parametrize("command", [("concordance",), ("annotate", "--unit", "paragraph")])
def test_a_bad_file_in_a_folder_of_documents_fails_alone(cli, folder, write, command):
    write("in/a.pdf", "not a PDF")
    write("in/a.csv", "author,year\nLee,1990\n")
    run = cli(*command, "in", "-e", BANK)
    assert run.code == 1
    assert {"a.md", "b.txt", "c.xml"} <= set(files(run))
    assert "a.pdf: this cannot be read" in run.err
    assert "a.csv, line 1: no column" in run.err


def test_a_named_file_that_is_missing_stops_the_run(cli, folder):
    assert cli("concordance", "in", "typo.txt", "-w", "bank", "-o", "out.csv").code == 2
    assert not os.path.exists("out.csv")


def test_a_folder_with_only_documents_says_why_they_are_not_read(cli, folder):
    (folder / "b.txt").unlink()
    run = cli("annotate", "in", "-e", BANK, "--unit", "line")
    assert run.code == 2
    assert "cannot be read by line" in run.err
