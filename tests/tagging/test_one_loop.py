"""Every command that reads a corpus takes the same flags, and gets the same of it."""

import json
import textwrap

import pandas as pd
import pytest
import typer

import wsdmeta
from standins import BANK
from tagged_rows import MONEY, RIVER
from wsdmeta_cli.main import app

COMMANDS = {
    "annotate": ["-e", BANK],
    "concordance": ["-e", BANK],
    "stats": ["-e", BANK],
    "discover": ["--word", "bank"],
    "review": ["-e", BANK, "-e", "answers.csv"],
    "abbreviations": [],
}
NOVEL = textwrap.fill(
    "We rowed up the river all morning and tied the boat to a willow that leaned out from the "
    "bank, where the ducks came to be fed. My uncle talked of the mortgage and the loan that his "
    "bank had refused him, and of the money that he had hoped to make from the whole affair.",
    46,
)
CORPORA = {
    "novel.txt": NOVEL,
    "lines.txt": f"{RIVER}\n\n{MONEY}\n",
    "page.html": f'<p class="bank">{RIVER}</p><script>bank()</script><p>{MONEY}</p>',
    "notes.md": f"{RIVER} `bank`\n\n[{MONEY}](bank.html)\n",
    "rows.csv": f"year,text\n1990,{RIVER}\n1991,{MONEY}\n",
}


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def asked(questions):
    """Every question of a review or an audit."""
    found = []
    while question := questions.question():
        found.append(question)
        questions.skip()
    return found


def annotated(wsd, corpus):
    wsd.annotate(corpus, "out.jsonl")
    with open("out.jsonl", encoding="utf-8") as rows:
        return [answer for row in rows for answer in json.loads(row)["senses"]]


@pytest.mark.parametrize("name", COMMANDS)
def test_they_take_the_same_reading_flags(name):
    command = typer.main.get_command(app).commands[name]
    flags = {flag for parameter in command.params for flag in parameter.opts}
    assert flags >= {"--from", "--unit", "--encoding", "--sheet", "--column", "--text-column"}
    assert name == "abbreviations" or flags >= {"--device", "--no-cache"}


@pytest.mark.parametrize("name", CORPORA)
def test_they_find_the_same_uses_with_the_same_senses(bank, write, name):
    corpus = write(name, CORPORA[name])
    answers = [(x["sense"], x["confidence"]) for x in annotated(bank, corpus)]
    assert [sense for sense, _ in answers] == ["river", "money"]
    assert [(x["sense"], x["confidence"]) for x in bank.concordance(corpus)] == answers
    for questions in bank.review(corpus, "answers.csv"), bank.audit(corpus, "checked.csv"):
        predictions = [question.prediction for question in asked(questions)]
        assert sorted((x.sense, x.confidence) for x in predictions) == sorted(answers)
    assert bank.stats(corpus).uses == 2
    assert sum(x.size for x in wsdmeta.Disambiguator.load().discover(corpus, word="bank")) == 2


@pytest.mark.parametrize("text", [NOVEL, f"<html>{CORPORA['page.html']}"], ids=["wrapped", "html"])
def test_a_pipe_is_read_as_the_same_file_is(cli, write, text):
    from_file = cli("annotate", write("saved", text), "-e", BANK)
    assert from_file.out.count('"word"') == 2
    assert cli("annotate", "-", "-e", BANK, stdin=text.encode()).out == from_file.out


def test_a_phrase_keeps_its_use_from_its_word_in_all_of_them(wsd, write):
    wsd.teach("run", {"move": "She [runs] fast."})
    wsd.teach("run out", {"end": "The milk [ran out]."})
    corpus = write("a.txt", "Time ran out.\nSo we ran.\n")
    words = ["run out", "run"]
    assert [answer["word"] for answer in annotated(wsd, corpus)] == words
    assert [line["word"] for line in wsd.concordance(corpus)] == words
    assert [line["word"] for line in wsdmeta.concordance(corpus, words)] == words
    assert wsd.stats(corpus).uses == len(asked(wsd.review(corpus, "answers.csv"))) == 2
    strict = wsdmeta.Disambiguator.load(none_below=1)
    strict.teach("run out", {"end": "The milk [ran out]."})
    assert [group.lines for group in strict.discover(corpus, word="run")] == [["So we [ran]."]]


def test_given_our_own_concordance_they_cite_its_source(bank, write):
    write("novel.txt", "Nothing here.\nWe moored the old boat by the muddy bank of the river.\n")
    wsdmeta.concordance("novel.txt", "bank").write("lines.csv")
    source = "novel.txt, line 2"
    assert [(x["file"], x["line"]) for x in bank.concordance("lines.csv")] == [("novel.txt", 2)]
    assert [quotation.source for quotation in bank.stats("lines.csv").quotations] == [source]
    for questions in bank.review("lines.csv", "answers.csv"), bank.audit("lines.csv", "a.csv"):
        assert [question.place for question in asked(questions)] == [source]
    bank.annotate("lines.csv", "out.csv", html="report.html")
    with open("report.html", encoding="utf-8") as page:
        assert f'"{source}"' in page.read()


@pytest.fixture
def with_a_bad_row(write):
    return write("rows.data", f'{{"body": "{RIVER}"}}\n{{oops\n{{"body": "{MONEY}"}}\n').name


@pytest.mark.parametrize("name", COMMANDS)
def test_a_bad_row_is_one_error_and_exit_code_1(cli, with_a_bad_row, name):
    reading = "--from", "jsonl", "--text-column", "body"
    run = cli(name, with_a_bad_row, *COMMANDS[name], *reading, stdin=b"q")
    errors = [line for line in run.err.splitlines() if line.startswith(("error", "warning"))]
    assert run.code == 1
    assert [error.partition(" JSON")[0] for error in errors] == [
        "error: rows.data, line 2: this is not valid"
    ]


CALLS = {
    "annotate": lambda wsd, corpus, **more: wsd.annotate(corpus, "out.jsonl", **more),
    "concordance": lambda wsd, corpus, **more: list(wsd.concordance(corpus, **more)),
    "stats": lambda wsd, corpus, **more: wsd.stats(corpus, **more),
    "discover": lambda wsd, corpus, **more: wsd.discover(corpus, **more),
    "review": lambda wsd, corpus, **more: wsd.review(corpus, "answers.csv", **more),
    "audit": lambda wsd, corpus, **more: wsd.audit(corpus, "checked.csv", **more),
    "abbreviations": lambda wsd, corpus, **more: wsdmeta.abbreviations(corpus, **more),
}


@pytest.mark.parametrize("name", CALLS)
def test_in_python_a_bad_row_is_a_warning_or_goes_to_on_error(bank, with_a_bad_row, name):
    options = {"input_format": "jsonl", "columns": {"text": "body"}}
    with pytest.warns(wsdmeta.WsdmetaWarning, match="rows.data, line 2") as warned:
        CALLS[name](bank, wsdmeta.Corpus(with_a_bad_row, **options))
    assert len(warned) == 1
    errors = []
    CALLS[name](bank, with_a_bad_row, on_error=errors.append, **options)
    assert [error.place for error in errors] == ["rows.data, line 2"]


@pytest.mark.parametrize("name", COMMANDS)
def test_a_folders_bad_file_fails_alone(cli, tmp_path, write, name):
    (tmp_path / "texts").mkdir()
    write("texts/a.csv", "no,header\nhere,either\n")
    write("texts/b.md", f"{RIVER}\n")
    run = cli(name, "texts", *COMMANDS[name], stdin=b"q")
    assert (run.code, run.err.count("error: texts/a.csv")) == (1, 1)
    assert name == "abbreviations" or "bank" in run.out


def test_a_corpus_keeps_its_options_unless_they_are_given_again(write):
    path = write("a.csv", "title,body\nThe bank,Two banks and a bank\n")
    corpus = wsdmeta.Corpus(path, text_column="title")
    assert len(list(wsdmeta.concordance(corpus, "bank"))) == 1
    assert len(list(wsdmeta.concordance(corpus, "bank", text_column="body"))) == 2


def test_a_wrong_option_is_named():
    with pytest.raises(TypeError, match="shet"):
        wsdmeta.Corpus("a.xlsx", shet="2024")
    with pytest.raises(wsdmeta.WsdmetaError, match="encoding is of type int"):
        wsdmeta.Corpus("a.txt", encoding=8)


@pytest.mark.parametrize(
    ("index", "expected"),
    [
        (None, {}),
        ([7, 3], {"index": 3}),
        (pd.Index(["a", "b"], name="id"), {"id": "b"}),
        (
            pd.MultiIndex.from_arrays([[1, 2], ["x", "y"]], names=["n", None]),
            {"n": 2, "level_1": "y"},
        ),
    ],
    ids=["counting", "filtered", "named", "two levels"],
)
def test_a_concordance_keeps_a_frames_index(index, expected):
    frame = pd.DataFrame({"text": ["Nothing.", RIVER]}, index=index)
    for texts in frame, frame["text"]:
        lines = wsdmeta.concordance(texts, "bank")
        (line,) = lines
        assert {name: line[name] for name in line if name not in lines.columns} == expected


def test_a_line_with_no_break_spaces_has_its_sentence(write):
    text = "We left. I\u00a0.\u00a0.\u00a0. I went to the bank."
    (line,) = wsdmeta.concordance(write("a.txt", text), "bank")
    assert line["sentence"].endswith("I went to the bank.")
    assert "left" not in line["sentence"]


def test_a_pipe_in_utf_16_is_read_too(cli):
    run = cli("annotate", "-", "-e", BANK, stdin=f"{RIVER}\n{MONEY}\n".encode("utf-16"))
    assert [json.loads(row)["text"] for row in run.out.splitlines()] == [RIVER, MONEY]


@pytest.mark.slow
@pytest.mark.shipped
def test_a_real_novel_gets_the_same_senses_from_annotate_and_concordance(bank, shared):
    novel = shared / "data/documents/great-expectations.txt"
    bank.teach("light", {"lamp": "Put out the [light].", "weight": "The bag was [light]."})
    answers = [(x["word"], x["sense"], x["confidence"]) for x in annotated(bank, novel)]
    assert len(answers) > 200
    assert [(x["word"], x["sense"], x["confidence"]) for x in bank.concordance(novel)] == answers
