"""Help, and the first tries that must not be dead ends."""

import json
import re

import pytest
import typer

from standins import BANK
from tagged_rows import MONEY, RIVER
from wsdmeta_cli.main import app

UNMARKED = "-x", "money: The bank froze my account.", "-x", "river: Reeds lined the banks."


def test_commands_are_listed_by_job_with_research_last(cli):
    shown = cli("--help").out
    assert re.findall(r"(?m)^(\w.*):\n  ([a-z]+)", shown) == [
        ("Tag texts", "disambiguate"),
        ("Study a corpus", "serve"),
        ("Make and test examples", "senses"),
        ("Train models, and rerun papers", "episodes"),
    ]
    assert "...\n" not in shown.partition("Options:")[2]


@pytest.mark.parametrize("name", ["", *typer.main.get_command(app).commands, "reproduce wsd"])
def test_help_is_a_command_too_and_shows_no_python_types(cli, name):
    run = cli("help", *name.split())
    assert (run.code, run.out) == (0, cli(*name.split(), "--help").out)
    assert not re.search(r"<(list|str|path)|\{INPUT", run.out)


def test_help_names_a_command_that_does_not_exist(cli):
    run = cli("help", "tag")
    assert (run.code, run.out) == (2, "")
    assert 'no command "tag"' in run.err


@pytest.mark.parametrize("name", ["notes.txt", "bank.txt", "notes"])
def test_a_files_name_is_not_taken_for_a_sentence(cli, write, monkeypatch, name):
    monkeypatch.chdir(write(name, RIVER).parent)
    run = cli("disambiguate", name, "-e", BANK)
    assert (run.code, run.out) == (2, "")
    assert f"wsdmeta annotate {name}" in run.err


def test_a_taught_word_is_a_text_even_if_a_file_has_its_name(cli, write, monkeypatch):
    monkeypatch.chdir(write("bank", RIVER).parent)
    assert cli("disambiguate", "bank", "-e", BANK).code == 0


@pytest.mark.parametrize("command", ["annotate", "concordance"])
def test_a_corpus_can_be_tagged_from_lines_with_no_brackets(cli, write, command):
    run = cli(command, write("a.txt", f"{RIVER}\n{MONEY}\n"), *UNMARKED)
    assert re.findall(r'"sense": "(\w+)"', run.out) == ["river", "money"]


def test_a_corpus_can_be_counted_from_definitions(cli, write):
    definitions = "-d", "money: a firm that lends money", "-d", "river: the land beside a river"
    run = cli("stats", write("a.txt", MONEY), "--word", "bank", *definitions, "--json")
    shares = json.loads(run.out)["shares"]
    assert {x["sense"]: x["uses"] for x in shares} == {"money": 1, "river": 0}


@pytest.mark.parametrize(
    "lines",
    [
        ["a: The old bank shut.", "b: An old bank flooded."],
        ["a: The bank shut.", "b: The river rose."],
        ["a: The bank."],
    ],
    ids=["two shared words", "only function words", "one example"],
)
def test_without_one_shared_word_brackets_are_asked_for(cli, lines):
    run = cli("disambiguate", RIVER, *(x for line in lines for x in ("-x", line)))
    assert run.code == 2
    assert "Put brackets" in run.err


@pytest.mark.parametrize(("line", "lacking"), [("a slope", "sense"), ("river:", "definition")])
def test_an_error_in_a_definition_shows_a_definition(cli, line, lacking):
    run = cli("disambiguate", RIVER, "--word", "bank", "-d", line)
    assert f"has no {lacking}.\n  Write the sense, a colon and what it means" in run.err
