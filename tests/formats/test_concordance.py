"""Concordances from Sketch Engine and AntConc."""

import openpyxl
import pytest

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
