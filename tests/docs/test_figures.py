import re

import pytest
from doc_tables import MARKED_TABLE, PAGES, TABLES, with_current_tables
from records import fingerprint, read_records

from standins import ROOT


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES)
def test_a_pages_tables_have_the_recorded_figures(page):
    assert MARKED_TABLE.search(read(page))
    expected = with_current_tables(read(page), read_records(ROOT))
    assert read(page) == expected, "run `python benchmarks/doc_tables.py`"


def test_every_table_is_shown_once():
    shown = [name for page in PAGES for name in MARKED_TABLE.findall(read(page))]
    assert sorted(shown) == sorted(TABLES)


def test_a_table_shows_each_figure_under_its_own_model_and_size():
    records = [
        {"model": "default", "suite": "coarse", "size": 3, "f1": 0.5, "ece": 0.1, "false_none": 0},
        {"model": "baseline", "suite": "coarse", "size": 1, "f1": 0.25},
    ]
    page = with_current_tables("a\n<!-- table: suites -->\nold\n<!-- end of table -->\nb", records)
    assert [line for line in page.splitlines() if line[:3] in ("| s", "| `", "a", "old", "b")] == [
        "a",
        "| suite | size | default | accurate | multilingual | baseline |",
        "| `coarse` | 1 |  |  |  | 0.250 |",
        "| `coarse` | 3 | 0.500/0.100/0.000 |  |  |  |",
        "b",
    ]


def test_the_recorded_figures_are_those_of_the_shipped_models():
    outdated = {
        (record["model"], record["suite"])
        for record in read_records(ROOT)
        if record["fingerprint"] != fingerprint(record["model"])
    }
    assert not outdated, "run `make accuracy` and `python benchmarks/abbreviations.py`"


def cells_of(title):
    """Those of the row of docs/results.md that has this title."""
    (row,) = re.findall(rf"(?m)^\| {re.escape(title)} \|(.*)\|$", read("docs/results.md"))
    return [cell.strip() for cell in row.split("|")]


def test_each_figure_in_the_readme_is_that_of_its_own_cell_in_the_results():
    rows, rows_of_baseline = cells_of("2,000 rows")
    memory, _ = cells_of("peak memory")
    start, start_of_baseline = cells_of("one row, from a cold start")
    ours, _, _, lesk = cells_of("**ALL**")
    below_table = read("README.md").partition("<!-- end of table -->")[2].partition("\n## ")[0]
    assert re.findall(r"\b\d[\d,.]*(?: s\b| MB|%)?", below_table) == [
        *("2,000", rows, memory, start),
        *(rows_of_baseline, start_of_baseline),
        *(f"{ours}%", f"{lesk}%"),
    ]
