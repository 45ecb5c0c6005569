"""Concordances from other programs."""

import openpyxl
import pytest

import wsdmeta
from sheets import as_csv, cells, save_sheet
from tagged_rows import found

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
    header = ["File\tLeft Context\tHit\tRight Context"] if version == "4" else []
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


LINES = [
    ("we moored by the muddy", "bank", "and waded to another bank"),
    ("the manager of the", "bank", "turned down my mortgage"),
]
ONLY_THE_HITS = [[("bank", "river")], [("bank", "money")]]
CQPWEB = ["Number of hit", "Text ID", "Context before", "Query item", "Context after"]
LISTED = "".join(f"{number}. {heading}\n" for number, heading in enumerate(CQPWEB, 1))
DOWNLOADS = {
    "CQPweb": ("\t".join(CQPWEB) + "\n", "{n}\tT0{n}\t{0}\t{1}\t{2}\n"),
    "CQPweb, with a list": (
        f'Your query "bank" returned 2 matches\n\nOrder of tab-delimited text:\n{LISTED}\n',
        "{n}\tT0{n}\t{0}\t<<< {1} >>>\t{2}\n",
    ),
    "CQPweb, with no header": ("", "{n}\tT0{n}\t{0}\t{1}\t{2}\tfiction\n"),
    "CQPweb, by line": (
        "Number of hit\tText ID\tConcordance line\n",
        "{n}\tT0{n}\t{0} <<< {1} >>> {2}\n",
    ),
    "AntConc 4, with no header": ("", "doc{n}.txt\t{0} \t{1} \t{2}\n"),
}


@pytest.mark.parametrize("layout", DOWNLOADS)
def test_only_the_hits_of_a_download_are_tagged(tag, write, layout):
    header, line = DOWNLOADS[layout]
    path = write("in.txt", header + "".join(line.format(*x, n=n) for n, x in enumerate(LINES, 1)))
    assert found(tag(path)) == ONLY_THE_HITS
    assert found(tag(tag(path, "again.tsv"))) == ONLY_THE_HITS


def test_a_first_hit_that_spells_a_heading_is_no_header(write):
    path = write("in.tsv", "1\the served a long\tsentence\tin jail\ta.txt\n" * 2)
    assert [line["right"] for line in wsdmeta.concordance(path, "sentence")] == ["in jail"] * 2


def test_a_tab_in_a_context_does_not_move_the_hit(tag, write):
    lines = [f"{n}\t{a} \t{hit} {b}\tdoc.txt\t0\t{n}\n" for n, (a, hit, b) in enumerate(LINES * 2)]
    lines[2] = lines[2].replace("waded ", "waded\t")
    lines[3] = lines[3].replace("manager ", "manager\t")
    assert found(tag(write("in.txt", "".join(lines)))) == ONLY_THE_HITS * 2


def test_dwug_asks_for_the_use_at_its_offsets_in_its_own_sentence(tag, write, embedded):
    text = "The bank froze my account . We moored by the muddy bank ."
    header = "Lemma\tpos\tcontext\tIndexes Target Token\tindexes_target_sentence"
    (row,) = tag(write("uses.csv", f"{header}\nbank_nn\tnn1\t{text}\t51:55\t28:57\n"))
    assert [(x["word"], x["start"], x["end"]) for x in row["senses"]] == [("bank", 51, 55)]
    assert "We moored by the muddy bank ." in [x.text.strip() for x in embedded]


def test_prose_with_a_small_table_of_sides_is_no_concordance(tag, write):
    rows = tag(write("in.txt", "left\tcentre\tright\n1\t2\t3\nWe moored by the muddy bank."))
    assert found(rows) == [[], [], [("bank", "river")]]
