import csv
import json
import sys

import openpyxl
import pytest

import wsdmeta
from standins import BANK

TEXT = (
    "It rained. We tied the canoe to the muddy bank, and swam.\n"
    '=1+1 The bank\'s "manager" refused my mortgage. Two banks lend money.\n'
    "@ann bank-owned houses are cheap\n"
)
OURS = ["file", "line", "word", "left", "hit", "right", "sentence"]
ANSWER = [
    "start",
    "end",
    "sense",
    "runner_up",
    "confidence",
    "fit",
    "flag",
    "decided_by",
    "looks_like",
    "original_sense",
]
ENDINGS = ["csv", "tsv", "txt", "xlsx", "jsonl", "json", "parquet", "csv.gz"]


@pytest.fixture
def notes(write):
    return write("notes.txt", TEXT)


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_row_for_each_use_needs_no_model(cli, notes, monkeypatch):
    monkeypatch.setattr("wsdmeta.tagging.options.open_model", None)
    rows = list(map(json.loads, cli("concordance", notes, "-w", "bank").out.splitlines()))
    assert rows[0] == {
        "file": str(notes),
        "line": 1,
        "word": "bank",
        "left": "It rained. We tied the canoe to the muddy",
        "hit": "bank",
        "right": ", and swam.",
        "sentence": "We tied the canoe to the muddy bank, and swam.",
    }
    assert [(row["line"], row["hit"]) for row in rows[1:]] == [
        (2, "bank"),
        (2, "banks"),
        (3, "bank"),
    ]


def test_contexts_are_whole_words(notes):
    row = next(iter(wsdmeta.concordance(notes, "canoe", context=11)))
    assert (row["left"], row["right"]) == ("tied the", "to the")


def test_senses_are_those_of_predict_and_their_offsets_count_in_the_sentence(bank, notes):
    rows = list(bank.concordance(notes))
    expected = [found for line in TEXT.splitlines() for found in bank.predict(line)]
    assert list(rows[0]) == OURS + ANSWER
    assert [(r["sense"], r["fit"]) for r in rows] == [(p.sense, p.fit) for p in expected]
    assert all(row["sentence"][row["start"] : row["end"]] == row["hit"] for row in rows)


def test_words_choose_among_those_that_are_taught(bank, notes):
    bank.teach("canoe", {"boat": "We paddled a [canoe]."})
    assert [row["word"] for row in bank.concordance(notes, "canoes")] == ["canoe"]
    with pytest.raises(wsdmeta.WsdmetaError, match="has not been taught"):
        bank.concordance(notes, "rain")


def test_the_sources_columns_come_before_the_answer_and_never_replace_ours(bank, write, notes):
    tweets = write("a.csv", "year,Line,sense,text\n1990,Northern,river,The bank shut.\n")
    output = notes.with_name("out.csv")
    bank.concordance([notes, tweets]).write(output)
    last = table(output)[-1]
    assert list(last) == [*OURS, "year", "input_Line", "input_sense", *ANSWER]
    assert (last["line"], last["input_Line"], last["input_sense"]) == ("2", "Northern", "river")


@pytest.mark.parametrize("ending", ENDINGS)
def test_it_is_read_back_as_the_same_concordance(bank, notes, ending):
    output = notes.with_name(f"lines.{ending}")
    wsdmeta.concordance(notes, "bank").write(output)
    assert list(bank.concordance(output)) == list(bank.concordance(notes))
    assert bank.annotate(output, notes.with_name("tagged.jsonl")).flags.total() == 4


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_discover_takes_its_word_from_it(wsd, notes, ending):
    output = notes.with_name(f"lines.{ending}")
    wsdmeta.concordance(notes, "bank").write(output)
    assert [(group.word, group.size) for group in wsd.discover(output, groups=1)] == [("bank", 4)]


def test_terms_that_overlap_in_part_keep_one_row_each_when_read_back(write, tmp_path):
    words = ["run out", "out loud"]
    wsdmeta.concordance(write("a.txt", "We ran out loud."), words).write(tmp_path / "lines.csv")
    assert [row["word"] for row in wsdmeta.concordance(tmp_path / "lines.csv", words)] == words


def test_once_labelled_it_teaches_exactly_its_hits(wsd, notes):
    output = notes.with_name("lines.xlsx")
    wsdmeta.concordance(notes, "bank").write(output)
    book = openpyxl.load_workbook(output)
    assert book.active["D3"].data_type == "s"  # though it starts with =
    for line, sense in enumerate(["sense", "river", "money", "money"], 1):
        book.active.cell(line, len(OURS) + 1, sense)
    book.save(output)
    with pytest.warns(wsdmeta.WsdmetaWarning, match="line 5: this row has no sense"):
        wsd.teach_file(output)
    assert wsd.senses == {"bank": ["river", "money"]}
    nearest = wsd.predict("Otters swam to the bank.")[0].nearest
    assert nearest == "It rained. We tied the canoe to the muddy [bank], and swam."


def test_teaching_from_the_models_own_answers_is_warned_of(bank, notes):
    bank.concordance(notes).write(notes.with_name("lines.csv"))
    with pytest.warns(wsdmeta.WsdmetaWarning, match="the model's own answers"):
        bank.teach_file(notes.with_name("lines.csv"))


def test_another_tools_concordance_gives_only_its_hits(write):
    export = write("a.csv", "Reference,Left,KWIC,Right\ndoc1,a bank by the,bank,of a river\n")
    (row,) = wsdmeta.concordance(export, "bank")
    assert list(row) == [*OURS, "Reference"]
    assert row["left"] == "a bank by the"


def test_no_cell_of_a_csv_is_a_formula_and_no_use_still_gives_a_header(notes):
    output = notes.with_name("lines.csv")
    wsdmeta.concordance(notes, "bank").write(output)
    assert table(output)[1]["left"] == "'=1+1 The"
    wsdmeta.concordance(notes, "zebra").write(output)
    assert output.read_text().split() == [",".join(OURS)]


def test_a_terminal_shows_the_hits_lined_up_and_escaped(cli, write, monkeypatch):
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda self: self is sys.stdout)
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "80")
    path = write("a.txt", f"{'Far ' * 40}bank {'away ' * 40}\nA \x1b[2J bank.\n")
    lines = cli("concordance", path, "-e", BANK).out.splitlines()
    assert lines[0].index("bank") == lines[1].index("bank")
    assert max(map(len, lines)) < 80
    assert "\\x1b" in lines[1]


def test_a_bad_row_is_reported_and_the_rest_are_written(cli, write):
    run = cli("concordance", write("a.jsonl", '{broken\n{"text": "A bank."}\n'), "-w", "bank")
    assert (run.code, len(run.out.splitlines())) == (1, 1)
    assert "a.jsonl, line 1" in run.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "no word to look for"),
        (("-w", "bank", "-o", "notes.txt"), "would replace an input"),
        (("-w", "bank", "-o", "a.conllu"), "cannot be written"),
        (("-w", "bank", "--to", "xlsx"), "Name an --output"),
        (("-w", "bank", "--context", "0"), "no context"),
    ],
)
def test_a_request_that_cannot_be_met_changes_nothing(cli, notes, monkeypatch, arguments, message):
    monkeypatch.chdir(notes.parent)
    run = cli("concordance", notes, *arguments)
    assert (run.code, run.out, notes.read_text()) == (2, "", TEXT)
    assert message in run.err


SECURE = (
    "Zed secured a bond.\nAn insecure, old Security fails.\nYes, mad securities crash.\nA* ran."
)


@pytest.mark.parametrize(
    ("sort", "hits"),
    [
        (None, ["secured", "Security", "securities"]),
        ("left", ["securities", "Security", "secured"]),
        ("right", ["secured", "securities", "Security"]),
    ],
)
def test_a_pattern_finds_whole_words_which_can_be_sorted_by_their_neighbours(write, sort, hits):
    rows = list(wsdmeta.concordance(write("in.txt", SECURE), "secur*", sort=sort))
    assert [row["hit"] for row in rows] == hits
    assert {row["word"] for row in rows} == {"secure", "security"}


@pytest.mark.parametrize(
    ("words", "hits"),
    [(["*secure", "old sec*y"], ["insecure", "old Security"]), ("A\\*", ["A*"])],
)
def test_a_star_may_stand_anywhere_or_be_text(write, words, hits):
    assert [row["hit"] for row in wsdmeta.concordance(write("in.txt", SECURE), words)] == hits


def test_a_pattern_chooses_among_taught_words(bank, write):
    rows = bank.concordance(write("in.txt", "The banker's bank lent money."), "ban*")
    assert [(row["hit"], row["sense"]) for row in rows] == [("bank", "money")]


def test_a_sample_is_even_repeatable_and_in_the_corpus_order(write):
    lines = wsdmeta.concordance(write("in.txt", "A bank.\n" * 1000), "bank", sample=40)
    numbers = [row["line"] for row in lines]
    assert numbers == sorted(set(numbers)) == [row["line"] for row in lines]
    assert (len(numbers), lines.uses, {n // 250 for n in numbers}) == (40, 1000, {0, 1, 2, 3})


def test_a_workbook_opens_ready_to_read(write, tmp_path):
    wsdmeta.concordance(write("in.txt", SECURE), "secur*").write(tmp_path / "lines.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "lines.xlsx").active
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:G4")
    assert [sheet[cell].alignment.horizontal for cell in ("D3", "E3")] == ["right", "center"]
    assert sheet.column_dimensions["D"].width > 3 * sheet.column_dimensions["E"].width
