"""Numbers and times pass through as they were written."""

import json

import pytest

import wsdmeta
from sheets import cells
from tagged_rows import RIVER

NUMBERS = ["1.10", "12345678901234567890.5", "1e400", "-1E-7", "12345678901234567890", "2.5"]
FIELDS = "".join(f'"n{i}": {number}, ' for i, number in enumerate(NUMBERS))
ROW = f'{{{FIELDS}"deep": {{"a": [0.50]}}, "senses": 1, "text": "{RIVER}"}}'


def test_senses_that_are_equal_as_numbers_stay_apart(wsd, write):
    rows = '{"sense": 1.1, "text": "my [bank]"}\n{"sense": 1.10, "text": "a muddy [bank]"}'
    wsd.teach_file(write("a.jsonl", rows))
    assert wsd.senses == {"bank": ["1.1", "1.10"]}


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_table_has_the_numbers_of_json_as_written(tag, write, tmp_path, name):
    source = write("a.jsonl", ROW)
    assert cells(tag(source, name))[1][:7] == [*NUMBERS, '{"a": [0.50]}']
    wsdmeta.concordance(source, "bank").write(tmp_path / name)
    assert list(map(str, cells(tmp_path / name)[1][7:14])) == [*NUMBERS, '{"a": [0.50]}']


@pytest.mark.parametrize("kind", ["json", "doccano", "prodigy", "labelstudio"])
def test_json_that_is_rebuilt_keeps_them(tag, write, kind):
    written = tag(write("a.jsonl", ROW), "out.json", output_format=kind).read_text()
    assert FIELDS + '"deep": {"a": [0.50]}' in written


def test_times_that_python_cannot_hold_are_kept(tag, tmp_path):
    pyarrow = pytest.importorskip("pyarrow")
    parquet = pytest.importorskip("pyarrow.parquet")
    times = [10**9, 10**9 + 1]
    nanoseconds = pyarrow.timestamp("ns")
    table = pyarrow.table(
        {
            "text": [RIVER, RIVER],
            "at": pyarrow.array(times, nanoseconds),
            "all": pyarrow.array([[time] for time in times], pyarrow.list_(nanoseconds)),
            "clock": pyarrow.array(times, pyarrow.time64("ns")),
        }
    )
    parquet.write_table(table, tmp_path / "a.parquet")
    rows = json.loads(tag(tmp_path / "a.parquet", "out.json").read_text())
    expected = ["1970-01-01 00:00:01", "1970-01-01 00:00:01.000000001"]
    assert [row["at"] for row in rows] == expected
    assert [row["all"] for row in rows] == [[time] for time in expected]
    assert [row["clock"] for row in rows] == ["00:00:01", "00:00:01.000000001"]
    assert parquet.read_table(tag(tmp_path / "a.parquet", "o.parquet"))["at"] == table["at"]
