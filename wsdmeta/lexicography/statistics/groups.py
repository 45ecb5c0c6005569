"""Divide a corpus by folder, by file or by a column, which may hold years or dates."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from pathlib import Path

from wsdmeta.errors import WsdmetaError, quoted, warn
from wsdmeta.formats.roles import plain_name
from wsdmeta.tagging.passages import Passage

BLANK = "(blank)"
ROWS_BEFORE_WARNING = 10_000  # of a missing column, so that a typo need not cost a long run
MOST_PERIODS = 60  # dates are merged into months, and then into years, if there are more
DAYS_A_YEAR = 365.25
YEAR = re.compile(r"([12]\d{3})(?:s|\.0)?")  # also a decade, and a year as pandas may write it
DATE = re.compile(r"([12]\d{3})-(\d\d)(?:-(\d\d))?")
TIME_OF_DAY = re.compile(r"(?<=^\d{4}-\d\d-\d\d)[T ]\d\d:\d\d\S*(?: \S+)?$")
DATE_LENGTHS = len("2001-02-03"), len("2001-02"), len("2001")


class Grouping:
    """Says which group each passage is in. A column wins over `folder` or `file` of that name."""

    def __init__(self, by: str, paths: Sequence[str]) -> None:
        """`paths` are those that the user named."""
        self.by = by
        folders = tuple(filter(os.path.isdir, paths))
        self._compared_folders = folders if len(folders) > 1 else ()
        self._columns: dict[str, None] = {}
        self._found = False
        self._rows_without = 0

    def group_of(self, passage: Passage[object]) -> str:
        file = passage.cite().file
        folder = _folder_name(file, self._compared_folders)
        values = {"folder": folder, "file": file} | passage.cells
        for name, value in reversed(values.items()):
            if plain_name(name) == plain_name(self.by):
                self._found = True
                return TIME_OF_DAY.sub("", value.strip()) or BLANK
        self._columns |= dict.fromkeys(values)
        self._rows_without += 1
        if self._rows_without == ROWS_BEFORE_WARNING and not self._found:
            warn(f"none of the first {ROWS_BEFORE_WARNING:,} rows has a column {quoted(self.by)}.")
        return BLANK

    def require_column(self) -> None:
        """Raise an error if no passage had the column."""
        if self._columns and not self._found:
            remedy = f"Give --by one of: {quoted(', '.join(self._columns), 300)}."
            raise WsdmetaError(f"there is no column {quoted(self.by)} to count by.", remedy)


@lru_cache(maxsize=16)
def _folder_name(file: str, compared: tuple[str, ...]) -> str:
    """That of the nearest compared folder that holds the file, or else of the file's own."""
    wanted = set(map(Path, compared))
    folder = next((parent for parent in Path(file).parents if parent in wanted), Path(file).parent)
    return os.path.basename(os.path.abspath(folder))


def year_of(group: str) -> float | None:
    """When a year, a decade, a month or a day starts. None for anything else."""
    if year := YEAR.fullmatch(group):
        return float(year[1])
    if parts := DATE.fullmatch(group):
        with suppress(ValueError):
            day = date(*map(int, parts.groups("1")))
            return round(day.year + (day - date(day.year, 1, 1)).days / DAYS_A_YEAR, 4)
    return None


def are_times(groups: Collection[str]) -> bool:
    known = [group for group in groups if group != BLANK]
    return len(known) > 1 and all(map(year_of, known))


def periods(groups: Collection[str]) -> dict[str, str]:
    """The group that each is counted in: its own, unless they are dates and too many to read."""
    merged = {group: group for group in groups}
    if are_times(groups):
        for length in DATE_LENGTHS:
            merged |= {group: group[:length] for group in groups if DATE.fullmatch(group)}
            if len(set(merged.values())) <= MOST_PERIODS:
                break
    return merged


def natural_order(group: str) -> tuple[bool, list[str]]:
    """A key that puts "chapter 2" before "chapter 10", and the blank group last."""
    parts = re.split(r"(\d+)", group.casefold())
    return group == BLANK, [part.zfill(20) if part.isdigit() else part for part in parts]
