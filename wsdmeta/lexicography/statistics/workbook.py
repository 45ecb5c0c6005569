"""The statistics as an Excel workbook, with a chart of each word's senses over time."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, fields
from typing import Any

import openpyxl
from openpyxl.chart import Reference, ScatterChart, Series
from openpyxl.styles import Font

from wsdmeta.formats.excel import workbooks
from wsdmeta.lexicography.statistics.results import (
    Collocate,
    Comparison,
    Lookalike,
    Quotation,
    Share,
    Statistics,
    Subcorpus,
)

PERCENTAGES = ("share", "low", "high", "precision")
PERCENT = "0.0%"
WIDEST_COLUMN = 100  # in characters
MOST_CHARTS = 20
CHART_ROWS = 18  # the height of one


def workbook_of(statistics: Statistics) -> bytes:
    book = openpyxl.Workbook()
    book.remove(book.active)
    _add_table(book, "shares", Share, statistics.shares)
    if statistics.by:
        _add_table(book, "groups", Subcorpus, statistics.groups)
        _add_table(book, "comparisons", Comparison, statistics.comparisons)
    if any(group.year for group in statistics.groups):
        _add_charts(book.create_sheet("over time"), statistics)
    by_sense = sorted(statistics.collocates, key=lambda found: (found.word, found.sense))
    _add_table(book, "collocates", Collocate, by_sense)
    _add_table(book, "quotations", Quotation, statistics.quotations)
    if statistics.lookalikes:
        _add_table(book, "lookalikes", Lookalike, statistics.lookalikes)
    size = f"The corpus has {statistics.words:,} words. {statistics.failed:,} rows were unreadable."
    _put_rows(book.create_sheet("notes"), 1, [[note] for note in (size, *statistics.notes)])
    return workbooks.to_bytes(book)


def _add_table(book: Any, title: str, kind: type, records: Iterable[Any]) -> None:
    sheet = book.create_sheet(title)
    headings = [field.name for field in fields(kind)]
    _put_rows(sheet, 1, [headings, *map(astuple, records)])
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = sheet.dimensions
    for heading, *cells in sheet.columns:
        heading.font = Font(bold=True)
        longest = max(len(str(cell.value)) for cell in (heading, *cells))
        sheet.column_dimensions[heading.column_letter].width = min(longest + 4, WIDEST_COLUMN)
        if heading.value in PERCENTAGES:
            for cell in cells:
                cell.number_format = PERCENT


def _put_rows(sheet: Any, first: int, rows: Iterable[Sequence[object]]) -> None:
    for number, row in enumerate(rows, first):
        for column, value in enumerate(row, 1):
            workbooks.put(sheet.cell(number, column), value)


def _add_charts(sheet: Any, statistics: Statistics) -> None:
    """For each of the commonest words, a table of (periods, senses), and its chart beside it."""
    years = {group.group: group.year for group in statistics.groups if group.year}
    timed = [x for x in statistics.shares if x.group in years and not x.parent]
    uses: Counter[str] = Counter()
    for share in timed:
        uses[share.word] += share.uses
    top = 1
    for word, _ in uses.most_common(MOST_CHARTS):
        table: dict[str, dict[str, float]] = {}
        for share in timed:
            if share.word == word:
                table.setdefault(str(share.group), {})[share.sense] = share.share
        senses = list(next(iter(table.values())))
        rows = [[period, years[period], *shares.values()] for period, shares in table.items()]
        _put_rows(sheet, top, [[word, "year", *senses], *rows])
        _add_chart(sheet, top, top + len(rows), len(senses))
        top += max(len(rows), CHART_ROWS) + 2


def _add_chart(sheet: Any, top: int, bottom: int, senses: int) -> None:
    chart = ScatterChart()
    years = Reference(sheet, min_col=2, min_row=top + 1, max_row=bottom)
    for column in range(3, 3 + senses):
        shares = Reference(sheet, min_col=column, min_row=top, max_row=bottom)
        line = Series(shares, years, title_from_data=True)
        line.smooth = False
        chart.series.append(line)
    chart.y_axis.number_format = "0%"
    chart.y_axis.scaling.min = 0
    for axis in (chart.x_axis, chart.y_axis):
        axis.delete = False  # or Excel hides it
    sheet.add_chart(chart, sheet.cell(top, senses + 4).coordinate)
