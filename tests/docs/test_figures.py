import re

import pytest
from doc_tables import MARKED_TABLE, PAGES, TABLES, with_current_tables
from records import fingerprint, read_records

from standins import ROOT

FIGURE = re.compile(r"\d+\.\d+")
CODE_OR_VERSION = re.compile(r"```.*?```|(Python|Apache)[ -][\d.]+", re.DOTALL)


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
        {"model": "default", "suite": "coarse", "size": 3, "f1": 0.5},
        {"model": "baseline", "suite": "coarse", "size": 1, "f1": 0.25},
    ]
    page = with_current_tables("a\n<!-- table: f1 -->\nold\n<!-- end of table -->\nb", records)
    assert [line for line in page.splitlines() if line[:3] in ("| s", "| `", "a", "old", "b")] == [
        "a",
        "| suite | size | default | accurate | multilingual | baseline |",
        "| `coarse` | 1 |  |  |  | 0.250 |",
        "| `coarse` | 3 | 0.500 |  |  |  |",
        "b",
    ]


def test_the_recorded_figures_are_those_of_the_shipped_models():
    outdated = {
        (record["model"], record["suite"])
        for record in read_records(ROOT)
        if record["fingerprint"] != fingerprint(record["model"])
    }
    assert not outdated, "run `make accuracy` and `python benchmarks/abbreviations.py`"


def test_the_readme_quotes_no_figure_that_the_results_lack():
    quoted = FIGURE.findall(CODE_OR_VERSION.sub("", read("README.md")))
    assert set(quoted) <= set(FIGURE.findall(read("docs/results.md")))
