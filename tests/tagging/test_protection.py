"""No run harms a file that it was not told to write, and its exit code says what was written."""

import errno
import io
import json
import os
import sys
from pathlib import Path

import pytest

import wsdmeta
from standins import BANK
from tagged_rows import MONEY, RIVER

TEXT = f"{RIVER}\n{MONEY}\n"


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    for name in ("two.txt", "in/a.txt", "in/c.txt"):
        Path(name).write_text(TEXT)


def everything():
    paths = (path for path in Path().rglob("*") if path.suffix != ".resume")
    return {path: path.is_file() and path.read_bytes() for path in paths}


@pytest.fixture
def refused(cli):
    """Run a command that must exit with 2 and change nothing. Gives its message."""

    def refused(*arguments):
        before = everything()
        run = cli(*arguments, "-e", BANK)
        assert (run.code, run.err.count("error:")) == (2, 1)
        assert everything() == before
        return run.err

    return refused


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="open files have no names")
@pytest.mark.parametrize("command", ["annotate", "concordance"])
def test_a_file_that_the_shell_appends_to_keeps_its_lines(cli, command):
    Path("log.jsonl").write_text('{"earlier": 1}\n')
    with open("log.jsonl", "a") as log:
        Path("stdout").symlink_to(f"/dev/fd/{log.fileno()}")
        assert cli(command, "two.txt", "-e", BANK, "-o", "stdout").code == 0
    rows = list(map(json.loads, Path("log.jsonl").read_text().splitlines()))
    assert (rows[0], len(rows)) == ({"earlier": 1}, 3)


@pytest.mark.parametrize("command", ["annotate", "concordance"])
@pytest.mark.parametrize("source", ["in", "in/a.txt"])
def test_standard_output_may_not_go_into_an_input(refused, monkeypatch, command, source):
    with open("in/a.txt", "a") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        assert "standard output is going into" in refused(command, source)


def test_standard_output_may_not_go_into_standard_input(bank, monkeypatch):
    with open("two.txt") as source, open("two.txt", "a") as output, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", source)
        patch.setattr(sys, "stdout", output)
        for job in (lambda: bank.annotate("-"), lambda: next(wsdmeta.piped_lines())):
            with pytest.raises(wsdmeta.WsdmetaError, match="standard output is going into"):
                job()
    assert Path("two.txt").read_text() == TEXT


@pytest.mark.parametrize("notes", ["My notes.", f"{TEXT}And more."])
@pytest.mark.parametrize("annotations", [None, "", "T1\tmine 0 2\tMy\n"])
def test_brat_never_replaces_the_users_text(refused, notes, annotations):
    Path("notes.txt").write_text(notes)
    if annotations is not None:
        Path("notes.ann").write_text(annotations)
    assert "notes.txt: writing notes.ann" in refused("annotate", "two.txt", "-o", "notes.ann")


@pytest.mark.parametrize(("first", "second"), [(RIVER, MONEY), ("No use.", "No use.")])
def test_brat_replaces_its_own_earlier_output(cli, first, second):
    for text in (first, second):
        Path("two.txt").write_text(text)
        assert cli("annotate", "two.txt", "-e", BANK, "-o", "out.ann").code == 0
    assert Path("out.txt").read_text() == f"{second}\n"


def test_a_bad_file_in_a_folder_fails_alone_and_keeps_its_old_output(cli):
    Path("in/b.csv").write_text("author,year\nLee,1990\n")
    Path("out").mkdir()
    Path("out/b.csv").write_text("old")
    run = cli("annotate", "in", "-e", BANK, "-o", "out")
    assert run.code == 1
    assert "b.csv, line 1: no column" in run.err
    assert "Tagged 4 uses in 4 rows" in run.err
    assert "1 file failed" in run.err
    assert [Path("out", name).read_text().count("{") for name in ("a.txt", "c.txt")] == [2, 2]
    assert Path("out/b.csv").read_text() == "old"


def test_a_folder_of_only_bad_files_writes_nothing(refused):
    Path("bad").mkdir()
    Path("bad/b.csv").write_text("author,year\nLee,1990\n")
    assert "no column" in refused("annotate", "bad", "-o", "out")


def test_every_output_of_a_folder_is_checked_before_the_first_is_written(refused):
    Path("out/c.txt").mkdir(parents=True)
    assert "this is a folder" in refused("annotate", "in", "-o", "out")


def test_two_files_of_a_folder_may_not_share_an_output(refused):
    Path("in/a.md").write_text(RIVER)
    Path("in/a.md.jsonl").write_text(json.dumps({"text": MONEY}))
    assert "two outputs" in refused("annotate", "in", "--unit", "paragraph", "-o", "out")


@pytest.mark.parametrize("command", ["annotate", "stats"])
@pytest.mark.parametrize("report", ["two.txt/page.html", "x" * 300 + ".html"], ids=["file", "long"])
def test_a_report_that_cannot_be_written_stops_the_run_first(refused, command, report):
    assert "cannot write here" in refused(command, "two.txt", "-o", "out.json", "--report", report)


@pytest.mark.parametrize(
    ("fault", "code", "message"),
    [
        (lambda: OSError(errno.ENOSPC, "No space left on device"), 2, "No space left"),
        (KeyboardInterrupt, 130, "Interrupted."),
    ],
    ids=["full disk", "Ctrl-C"],
)
def test_a_workbook_that_cannot_be_saved_gets_one_message(cli, monkeypatch, fault, code, message):
    def fail(*_, **__):
        raise fault()

    monkeypatch.setattr("zipfile.ZipFile.write", fail)
    monkeypatch.setattr(sys, "unraisablehook", sys.__unraisablehook__)
    Path("out.xlsx").write_text("old")
    run = cli("annotate", "two.txt", "-e", BANK, "-o", "out.xlsx")
    assert (run.code, Path("out.xlsx").read_text()) == (code, "old")
    assert message in run.err
    assert "Traceback" not in run.err


@pytest.mark.parametrize("kind", ["csv", "text", "jsonl"])
def test_a_terminal_is_shown_control_codes_as_text(bank, monkeypatch, kind):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    text = "The bank \x1b[31m \x9b2J \u202e froze."
    Path("codes.csv").write_text(f"text\n{text}\n", encoding="utf-8")
    monkeypatch.setattr(sys, "stdout", screen := Terminal())
    bank.annotate("codes.csv", output_format=kind, encoding="utf-8")
    assert "froze." in screen.getvalue()
    assert not set(screen.getvalue()) & set("\x1b\x9b\u202e")
    if kind == "jsonl":
        assert json.loads(screen.getvalue())["text"] == text
