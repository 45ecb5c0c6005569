"""Each format: read as input and as examples, and written back."""

import datetime
import gzip
import io
import json

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheets import as_csv, cells, save_sheet
from standins import BANK
from wsdmeta import WsdmetaWarning
from wsdmeta.formats.pipe import Pipe
from wsdmeta.formats.source import Source

RIVER, MONEY = "We moored by the muddy bank.", "My bank charges high fees."
HITS = [
    ["a,news", "</s><s> a bank holiday meant most high-street", "banks", "could not cash cheques"],
    ["b,travel", "=herons waded along the far", "bank", "- where the river bends </s>"],
]
SKETCH = [["corpus", "mine"], ["query", '[lemma="bank"]'], ["Reference", "Left", "KWIC", "Right"]]
ANTCONC = {
    "3.2": "{n}\t{left} \t{hit}\t {right}\tbook.txt",
    "3.4 with tabs": "{n}\t{left} \t\t{hit}\t {right}\tbook.txt",
    "3.4": "{n}\t{left} \t{hit} {right}\tbook.txt\t0\t{n}",
    "4": "book.txt\t{left}\t{hit}\t{right}",
}
CONLLU = """\
# sent_id = 1
# text = The banks didn't cash it.
1	The	the	DET	_	_	2	det	_	_
2	banks	bank	NOUN	_	_	5	nsubj	_	Note=mine
3-4	didn't	_	_	_	_	_	_	_	_
3	did	do	AUX	_	_	5	aux	_	_
4	n't	not	PART	_	_	5	advmod	_	_
5	cash	cash	VERB	_	_	0	root	_	_
5.1	x	x	X	_	_	_	_	_	_
6	it	it	PRON	_	_	5	obj	_	SpaceAfter=No
7	.	.	PUNCT	_	_	5	punct	_	_

1	Muddy	muddy	ADJ	_	_	3	amod	_	_
2	river	river	NOUN	_	_	3	compound	_	_
3	bank	bank	NOUN	_	_	0	root	_	Sense=river%20side

"""


@pytest.fixture
def tag(bank, tmp_path):
    def tag(source, name="out.jsonl", **options):
        bank.annotate(source, output := tmp_path / name, **options)
        if name.endswith(".jsonl"):
            return list(map(json.loads, output.read_text("utf-8").splitlines()))
        return output

    return tag


def found(rows):
    return [[(r["text"][e["start"] : e["end"]], e["sense"]) for e in r["senses"]] for r in rows]


@pytest.mark.parametrize("name", ["in.csv", "in.xlsx"])
def test_only_a_concordances_hit_is_tagged_and_its_cells_come_back(tag, write, tmp_path, name):
    rows = [*SKETCH, *HITS, HITS[1]]
    path = write(name, as_csv(rows)) if name == "in.csv" else save_sheet(tmp_path / name, rows)
    assert found(tag(path)) == [[("banks", "money")], [("bank", "river")], [("bank", "river")]]
    assert "<s>" not in tag(path)[0]["text"]
    for output in (f"out{path.suffix}", "out.xlsx"):
        written = cells(tag(path, output))
        assert [line[: len(row)] for line, row in zip(written, rows, strict=True)] == rows
        assert [line[7] for line in written[2:]] == ["sense", "money", "river", "river"]
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["B5"].data_type == "s"


@pytest.mark.parametrize("extension", ["tsv", "txt"])
@pytest.mark.parametrize("version", ANTCONC)
def test_each_antconc_layout_is_input_and_with_a_column_of_senses_examples(
    tag, wsd, write, version, extension
):
    lines = [
        ANTCONC[version].format(n=n, left=left, hit=hit, right=right)
        for n, (_, left, hit, right) in enumerate(HITS, 1)
    ]
    header = ["File\tLeft Context\tHit\tRight Context"] * (version == "4")
    path = write(f"in.{extension}", "\n".join(header + lines))
    expected = [[("banks", "money")], [("bank", "river")]]
    assert found(tag(path)) == expected
    assert [row["senses"] for row in tag(tag(path, "again.tsv"))] == [
        r["senses"] for r in tag(path)
    ]
    labelled = [f"{line}\tsense" for line in header] + [f"{lines[0]}\tfirm", f"{lines[1]}\tside"]
    wsd.forget("bank")
    wsd.teach_file(write(f"mine.{extension}", "\n".join(labelled)))
    assert wsd.senses == {"bank": ["firm", "side"]}


def test_the_sample_exports_give_their_known_results(tag, shared):
    expected = {"sketch-engine.csv": ["money", "river", "money", "river", "river"]}
    expected |= {path.name: ["money", "river"] for path in shared.glob("inputs/antconc*")}
    for name, senses in expected.items():
        assert [sense for ((_, sense),) in found(tag(shared / "inputs" / name))] == senses


def test_several_exports_become_one_table_that_names_their_files(tag, write):
    paths = [write(f"{n}.csv", as_csv([*SKETCH, row])) for n, row in enumerate(HITS)]
    header, *lines = cells(tag(paths, "all.csv"))
    assert header[:5] == [*SKETCH[-1], "file"]
    assert [(line[4], line[8]) for line in lines] == [
        (str(paths[0]), "money"),
        (str(paths[1]), "river"),
    ]


def test_a_workbook_keeps_its_other_sheets_types_formulas_and_styles(tag, tmp_path):
    book, day = openpyxl.Workbook(), datetime.datetime(2020, 1, 2)
    book.active["A1"] = "my notes"
    sheet = book.create_sheet("lines")
    for row in (["Sentence", "n", "day", "twice"], [RIVER, 7, day, "=B2*2"], [], [MONEY, "007"]):
        sheet.append(row)
    sheet["A1"].font = openpyxl.styles.Font(bold=True)
    book.save(tmp_path / "in.xlsx")
    book = openpyxl.load_workbook(tag(tmp_path / "in.xlsx", "out.xlsx"))
    _, first, blank, last = book["lines"].values
    assert (book.active["A1"].value, book["lines"]["A1"].font.bold) == ("my notes", True)
    assert first[:8] == (RIVER, 7, day, "=B2*2", "bank", 23, 27, "river")
    assert (set(blank), last[1], last[7]) == ({None}, "007", "money")


def test_awkward_text_survives_a_trip_through_a_workbook(tag, write):
    texts = ["=cmd|' /C calc'!A0 bank", "bell\x07 _x0041_ \r\n bank", "  🏦 bank "]
    book = tag(write("in.json", json.dumps(texts)), "out.xlsx")
    assert {cell.data_type for cell in openpyxl.load_workbook(book).active["A"]} == {"s"}
    assert [row["text"] for row in tag(book)] == texts
    assert cells(tag(book, "out.csv"))[1][0].startswith("'=")


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_one_sheet_is_both_input_and_examples_round_after_round(cli, write, tmp_path, extension):
    rows = [["text", "Label"], [RIVER, "side"], [MONEY, "firm"], [f"{MONEY} Its bank loan.", ""]]
    rows += [["Reeds grow on the river bank.", ""], ["The bank raised its rates.", ""]]
    rows = [[*row, "bank" if n else "lemma"] for n, row in enumerate(rows)]
    sheet = tmp_path / f"0.{extension}"
    write(sheet.name, as_csv(rows)) if extension == "csv" else save_sheet(sheet, rows)
    for number in (1, 2):
        output = sheet.with_stem(str(number))
        assert cli("annotate", sheet, "-e", sheet, "-o", output).code == 0
        written, sheet = cells(output), output
        assert [[cell or "" for cell in line[:3]] for line in written] == rows
        assert [line[6] for line in written] == [
            "wsd_sense",
            "side",
            "firm",
            "firm | firm",
            "side",
            "firm",
        ]
        assert len(written[0]) == 12


def test_our_own_answers_teach_only_with_a_warning(tag, wsd, write):
    both = "My bank charges fees; its office is on the muddy bank of the river."
    output = tag(write("in.txt", f"{both}\nnothing\n"), "out.csv")
    wsd.forget("bank")
    with pytest.warns(WsdmetaWarning) as caught:
        wsd.teach_file(output)
    assert "the model's own answers" in str(caught[0].message)
    assert wsd.senses == {"bank": ["money", "river"]}


def test_a_lone_row_without_a_sense_is_pointed_out(wsd, write):
    with pytest.warns(WsdmetaWarning, match="line 3: this row has no sense"):
        wsd.teach_file(write("a.csv", f"word,sense,text\nbank,a,{RIVER}\nbank,,{MONEY}\n"))


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_conllu_changes_only_in_misc_and_keeps_a_given_sense(tag, wsd, write, ending):
    path = write("in.conllu", CONLLU.replace("\n", ending))
    assert found(tag(path)) == [[("banks", "money")], [("bank", "river")]]
    assert tag(path)[0]["text"] == "The banks didn't cash it."
    output = tag(path, "out.conllu")
    pairs = zip(*(p.read_bytes().decode().splitlines(True) for p in (path, output)), strict=True)
    first, second = (new.removeprefix(old.rstrip()) for old, new in pairs if old != new)
    assert first.startswith("|Sense=money|SenseConfidence=")
    assert second.startswith("|WsdSense=river|")
    assert second.endswith(f"Flag=ok{ending}")
    wsd.forget("bank")
    wsd.teach_file(output)
    assert wsd.senses == {"bank": ["money", "river side"]}


def test_a_bad_line_of_conllu_fails_its_sentence_alone(cli, write):
    broken = CONLLU.replace("5\tcash\tcash", "5 cash cash")
    run = cli("annotate", write("in.conllu", broken), "-e", BANK)
    assert (run.code, run.out.count("Sense=")) == (1, 2)
    assert "in.conllu, line 8: this is not a line of CoNLL-U" in run.err
    assert run.out.startswith(broken[: broken.index("1\tMuddy")])


def test_a_treebanks_texts_are_rebuilt_from_its_words(tag, shared):
    path = shared / "data/formats/en_ewt-ud-dev.first400.conllu"
    stated = [line[9:] for line in path.read_text("utf-8").split("\n") if line[:9] == "# text = "]
    assert [row["text"] for row in tag(path)] == stated


@pytest.mark.parametrize(
    ("kind", "name"),
    [("doccano", "o.ndjson"), ("prodigy", "o.ndjson"), ("labelstudio", "o.json"), (None, "o.ann")],
)
def test_spans_written_for_a_tool_teach_the_same_senses_back(tag, bank, write, kind, name):
    output = tag(write("in.txt", f"🏦 {MONEY}\nnothing\n{RIVER}\n"), name, output_format=kind)
    if kind == "labelstudio":  # as when a person accepts the predictions
        output.write_text(output.read_text("utf-8").replace("predictions", "annotations"), "utf-8")
    bank.forget("bank")
    bank.teach_file(output)
    assert bank.senses == {"bank": ["money", "river"]}
    again = tag(output, f"again{output.suffix}", output_format=kind)
    bank.forget("bank")
    bank.teach_file(again)
    assert bank.check()[0].examples == {"money": 1, "river": 1}


@pytest.mark.parametrize(
    ("name", "word", "senses"),
    [
        ("doccano_sequence_labeling.jsonl", "obama", {"PERSON"}),
        ("labelstudio_ner_annotation.json", "february 22", {"Date"}),
        ("prodigy_emerson_choice.jsonl", "emerson", {"Q312545", "Q48226", "Q215952"}),
        ("brat", "discworld", {"GPE"}),
    ],
)
def test_the_tools_own_files_teach(wsd, shared, name, word, senses):
    wsd.teach_file(shared / "data/formats" / name)
    assert {w.lower(): {*s} for w, s in wsd.senses.items()}[word] >= senses


def test_spans_that_were_rejected_or_do_not_match_never_teach(cli, wsd, write):
    span = {"start": 6, "end": 10, "text": "bank", "label": "money"}  # as a browser counts
    rows = [{"text": "🏦 My bank", "spans": [span], "answer": a} for a in ("accept", "reject")]
    rows[1]["spans"] = [span | {"label": "wrong"}]
    wsd.teach_file(write("p.json", json.dumps(rows)))
    assert wsd.senses == {"bank": ["money"]}
    write("d.txt", "A changed bank")
    run = cli("check", write("d.ann", "#1\tNote T1\tx\nT1\tmoney 2 6\tbank\n"))
    assert 'd.ann, line 2: the text has "chan" at 2 6, not "bank"' in run.err


@pytest.mark.parametrize("labels", [[], ["news"], [{"id": 1}]])
def test_a_list_of_the_users_own_does_not_hide_the_rows_sense(wsd, write, labels):
    wsd.teach_file(write("a.jsonl", json.dumps({"sense": "a", "text": "[bank]", "labels": labels})))
    assert wsd.senses == {"bank": ["a"]}


def test_json_keeps_its_numbers_and_reports_rows_by_line(cli, write, tmp_path):
    path = write("in.json", f'[\n {{"id": 1.10,\n  "text": "{RIVER}"}},\n 7\n]')
    run = cli("annotate", path, "-e", BANK, "-o", tmp_path / "out.json")
    assert (run.code, "in.json, line 4: this is not a JSON object" in run.err) == (1, True)
    assert '{"id": 1.10, "text"' in (written := (tmp_path / "out.json").read_text())
    assert json.loads(written)[1]["raw"] == "7"


@pytest.mark.parametrize("extension", ["txt", "jsonl", "json", "csv", "tsv", "xlsx", "ann"])
def test_gzip_in_and_out_changes_nothing(tag, write, extension):
    source = write("source.txt", f"{RIVER}\n{MONEY}\n")
    packed, name = tag(source, f"a.{extension}.gz"), f"b.{extension}"
    if extension == "ann":
        write("b.txt", source.read_bytes())
    plain = write(name, gzip.decompress(packed.read_bytes()))
    assert found(tag(packed)) == found(tag(plain)) != []


def test_a_folder_goes_to_one_file_or_to_a_folder_like_it(cli, tag, tmp_path, write):
    (tmp_path / "in/deep").mkdir(parents=True)
    write("in/a.txt", f"{RIVER}\n")
    write("in/deep/b.jsonl", json.dumps({"text": MONEY, "file": "mine"}))
    write("in/.hidden.txt", MONEY)
    first, second = tag(tmp_path / "in")
    assert (first["file"], second["file"]) == (str(tmp_path / "in/a.txt"), "mine")
    assert second["source_file"].endswith("b.jsonl")
    copy = tag(tmp_path / "in", "out")
    assert (copy / "a.txt").read_text() == "We moored by the muddy bank{river}.\n"
    assert json.loads((copy / "deep/b.jsonl").read_text())["senses"] == second["senses"]
    for output in ("in", "in/a.txt"):
        assert cli("annotate", tmp_path / "in", "-e", BANK, "-o", tmp_path / output).code == 2


def test_brat_output_never_replaces_the_text_it_came_from(cli, write):
    source = write("doc.txt", RIVER)
    assert (
        "replace an input"
        in cli("annotate", source, "-e", BANK, "-o", source.with_suffix(".ann")).err
    )


@given(st.text("aé🏦\r\n ", max_size=30), st.integers(1, 5))
def test_a_pipe_gives_the_lines_of_a_file_however_its_bytes_arrive(text, size):
    class Trickle(io.BytesIO):
        def read1(self, _):
            return self.read(size)

    file = Trickle(text.encode())
    piped = Pipe(file, file.read(size), "", None)
    assert list(piped.lines()) == list(Source(io.BytesIO(text.encode()), "", "utf-8").lines())
