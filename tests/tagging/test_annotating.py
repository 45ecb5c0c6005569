import csv
import gzip
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from standins import BANK
from wsdmeta.formats.streams import text as text_streams
from wsdmeta.tagging import pipeline

RIVER = "We moored by the muddy bank."
MONEY = "My bank charges high fees."
FIELDS = ["word", "start", "end", "sense", "runner_up", "confidence", "fit", "flag", "decided_by"]
FIELDS += ["looks_like"]


@pytest.fixture
def annotate(cli, write):
    return lambda name, content, *more: cli("annotate", write(name, content), "-e", BANK, *more)


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def rows(run):
    return [json.loads(line) for line in run.out.splitlines()]


def table(run, delimiter=","):
    return list(csv.reader(io.StringIO(run.out, newline=""), delimiter=delimiter))


def senses(run):
    return [[entry["sense"] for entry in row["senses"]] for row in rows(run)]


def test_json_rows_come_back_whole_and_in_order(annotate):
    line = '{"id": 1.10, "big": 1e400, "text": "My [bank] charges fees.", "tags": {"a": [null]}'
    run = annotate("a.jsonl", line + "}\n" + jsonl({"text": ""}, {"text": RIVER}))
    assert (run.code, senses(run)) == (0, [["money"], [], ["river"]])
    assert run.out.startswith(line + ', "senses": [{"word": "bank", "start": 4, "end": 8')
    assert list(rows(run)[0]["senses"][0]) == FIELDS


def test_plain_text_gives_a_row_for_every_line(annotate):
    run = annotate("a.txt", f"{RIVER}\r\n\r\n{MONEY}")
    assert [row["text"] for row in rows(run)] == [RIVER, "", MONEY]
    assert senses(run) == [["river"], [], ["money"]]


def test_a_row_with_a_span_gets_exactly_that_span(annotate):
    text = f"{MONEY} Reeds grew on the shore."
    row = {"text": text, "word": "bank", "start": text.index("shore"), "end": len(text) - 1}
    ((entry,),) = [row["senses"] for row in rows(annotate("a.jsonl", jsonl(row)))]
    assert (entry["start"], entry["end"]) == (row["start"], row["end"])


def test_bad_rows_are_reported_by_line_and_carried_over(annotate):
    bad = [{"id": 3}, {"text": 7}, {"text": "a", "word": "shore", "start": 0, "end": 1}, [1]]
    run = annotate(
        "a.jsonl",
        (jsonl({"text": RIVER}) + "{oops\n" + jsonl(*bad)).encode()
        + '{"text": "é'.encode()
        + b'\xff"}',
        "--encoding=utf-8",
    )
    assert run.code == 1
    assert ["error" in row for row in rows(run)] == [False] + [True] * 6
    assert (rows(run)[1]["raw"], rows(run)[2]["id"]) == ("{oops", 3)
    assert all(f"a.jsonl, line {line}: " in run.err for line in range(2, 8))


def test_the_users_own_fields_are_never_overwritten(annotate):
    (row,) = rows(annotate("a.jsonl", jsonl({"text": RIVER, "senses": "mine"})))
    assert row["input_senses"] == "mine"
    header, line = table(annotate("a.csv", f"text,Sense\n{RIVER},mine\n"))
    cells = dict(zip(header, line, strict=True))
    assert (cells["Sense"], cells["wsd_sense"]) == ("mine", "mine")


def test_a_table_keeps_its_rows_and_its_delimiter(annotate):
    both = "My bank charges fees; its office is on the muddy bank of the river."
    header, *lines = table(annotate("a.csv", f'id;text\n007;"{both}"\n2;none\n'), ";")
    assert header == ["id", "text", *FIELDS, "original_sense", "error"]
    assert [(line[0], line[1], line[5]) for line in lines] == [
        ("007", both, "money | river"),
        ("2", "none", ""),
    ]


def test_quotes_in_a_corpus_tools_tsv_are_text(annotate, tmp_path):
    annotate(
        "a.tsv",
        f'text\tn\n"{RIVER}\t1\nShe said "no" to the bank.\t2\n',
        "-o",
        tmp_path / "o.jsonl",
    )
    written = map(json.loads, (tmp_path / "o.jsonl").read_text().splitlines())
    assert [row["text"] for row in written] == [f'"{RIVER}', 'She said "no" to the bank.']


def test_text_from_json_never_becomes_a_formula(annotate, tmp_path):
    annotate(
        "a.jsonl",
        jsonl({"text": "=1+1", "n": -2}, {"text": "", "late": [1]}),
        "-o",
        tmp_path / "o.csv",
    )
    with (tmp_path / "o.csv").open(newline="") as file:
        assert [line[:3] for line in csv.reader(file)] == [
            ["text", "n", "late"],
            ["'=1+1", "-2", ""],
            ["", "", "[1]"],
        ]


cell = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\x00"), max_size=12)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(cell, cell), max_size=5), st.sampled_from([(",", "csv"), ("\t", "tsv")]))
def test_any_spreadsheets_cells_come_back_unchanged(bank, tmp_path, cells, kind):
    given_path, output = tmp_path / f"in.{kind[1]}", tmp_path / f"out.{kind[1]}"
    with given_path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=kind[0]).writerows([("text", "note"), *cells])
    assert bank.annotate(given_path, output).failed == 0
    with output.open(encoding="utf-8", newline="") as file:
        assert [tuple(line[:2]) for line in csv.reader(file, delimiter=kind[0])][1:] == cells


def test_the_batch_size_changes_nothing(annotate, monkeypatch, no_recent_vectors):
    alike = RIVER.replace("muddy", "steep")  # windows of one length are encoded together
    content = f"{RIVER}\n{alike}\n{MONEY} {RIVER} {MONEY}\n\n{MONEY}\n"
    whole = annotate("a.txt", content).out
    monkeypatch.setattr(pipeline, "BATCH_USES", 1)
    assert annotate("a.txt", content).out == whole


def test_standard_input_and_another_text_column(cli):
    run = cli(
        "annotate", "-", "-e", BANK, "--text-column", "body", stdin=jsonl({"body": RIVER}).encode()
    )
    assert senses(run) == [["river"]]


def test_windows_text_is_read_with_a_warning_and_another_script_is_asked_about(annotate):
    run = annotate("a.txt", "The café’s bank.".encode("cp1252"))
    assert rows(run)[0]["text"] == "The café’s bank."
    assert "cp1252" in run.err
    russian = "Старый bank".encode("cp1251")
    assert "--encoding" in annotate("a.txt", russian).err
    assert rows(annotate("a.txt", russian, "--encoding", "cp1251"))[0]["text"] == "Старый bank"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,a bank\n", "--text-column"),
        ("a.jsonl", jsonl({"body": RIVER}), "no row of this file has a text"),
        ("a.xls", "a", "cannot be read"),
        ("a.xlsx", "a", "not a whole Excel workbook"),
        ("a.json", '[\n{"text": "a"}\n{}]', "line 3: this is not valid JSON"),
        ("a.json", "[" * 100_000, "nests more than"),
        ("a.txt.gz", gzip.compress(b"bank " * 99, mtime=0)[:-9], "damaged or cut short"),
        ("a.txt", f"{RIVER}\n" + "x" * 2000, "line 2: this row is longer than the limit"),
        ("a.jsonl", "[" * 500, "no row"),
    ],
)
def test_when_nothing_can_be_done_the_output_is_untouched(
    annotate, write, monkeypatch, name, content, message
):
    monkeypatch.setattr(text_streams, "MAX_ROW_CHARACTERS", 1000)
    output = write("out.jsonl", "precious")
    run = annotate(name, content, "-o", output)
    assert run.code == 2
    assert message in run.err
    assert output.read_text() == "precious"
    assert {path.name for path in output.parent.iterdir()} == {name, "out.jsonl"}


def test_the_output_never_replaces_the_input_or_the_examples(cli, write):
    examples, corpus = write("e.csv", "sense,text\na,The [bank]\n"), write("c.csv", "text\nbank\n")
    for output in (examples, corpus):
        before = output.read_bytes()
        assert cli("annotate", corpus, "-e", examples, "-o", output).code == 2
        assert output.read_bytes() == before
