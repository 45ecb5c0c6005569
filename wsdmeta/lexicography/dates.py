"""When a passage was written, from a date in any usual spelling or from its file's name."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from pathlib import PurePath

from wsdmeta.errors import quoted, warn
from wsdmeta.formats.roles import plain_name

MOST_PERIODS = 60  # dates are merged into months, and then into years, if there are more
DAYS_A_YEAR = 365.25
ISO_LENGTHS = len("2001-02-03"), len("2001-02"), len("2001")
DATE_HEADING = re.compile(
    r"(?i:(?<![a-z])(?:date|datetime|timestamp|created|published)(?![a-z]))|Date"
)
ONLY_YEAR = re.compile(r"([12]\d{3})(?:'?s|\.0)?")  # also a decade, and a year as pandas writes it
HOLDS_YEAR = re.compile(r"(?<!\d)(1[4-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
DAY_OR_MONTH_FIRST = re.compile(r"(\d\d?)[./-] ?(\d\d?)[./-] ?(?:\d\d){1,2}")
TIME_OF_DAY = re.compile(
    r"(?<=\d)(?:T|,? (?:at )?)\d\d?:\d\d(?::[\d.]+)?"
    r"(?: ?[AaPp][Mm])?(?: ?(?:[+-][\d:]+|[A-Z]{1,4}))?"
)
UNIX_TIME = re.compile(r"(\d{9,10})(?:\d{3}|\.\d+)?")  # in seconds or milliseconds


class Years:
    """Finds years in a corpus of these files. If few names have one, those are only numbers.

    Attributes:
        unread: the first date in which no year was found.
    """

    def __init__(self, files: Sequence[str]) -> None:
        self.unread: str | None = None
        dated = sum(_year_in_name(file) is not None for file in files)
        self._names_are_dated = len(files) < 2 or 2 * dated >= len(files)

    def of(self, cells: Mapping[str, str], file: str) -> int | None:
        """From a column of years, or else one of dates, or else the file's name."""
        named = (x for name, x in cells.items() if _last_word(name) == "year")
        dates = (x for name, x in cells.items() if DATE_HEADING.search(name))
        for value in filter(None, map(str.strip, (*named, *dates))):
            if year := _year_in(value):
                return year
            self.unread = self.unread or value
        return _year_in_name(file) if self._names_are_dated else None


def _last_word(heading: str) -> str:
    return plain_name(re.split(r"[\s._-]", heading.strip())[-1])


@lru_cache(maxsize=4096)
def _year_in(value: str) -> int | None:
    if seconds := UNIX_TIME.fullmatch(value):
        return datetime.fromtimestamp(int(seconds[1]), UTC).year
    if year := ONLY_YEAR.fullmatch(value) or HOLDS_YEAR.search(value):
        return int(year[1])
    day = _in_iso(without_time(value), day_first=False)
    return int(day[:4]) if day else None


@lru_cache(maxsize=16)
def _year_in_name(file: str) -> int | None:
    """Or in that of its folder, if that is nothing but a year."""
    path = PurePath(file)
    year = HOLDS_YEAR.search(path.name) or ONLY_YEAR.fullmatch(path.parent.name)
    return int(year[1]) if year else None


def without_time(value: str) -> str:
    return TIME_OF_DAY.sub("", value)


def periods(values: Collection[str], column: str) -> dict[str, str] | None:
    """If the values are all times, the year, decade, month or day that each is counted in."""
    readings = [{x: _in_iso(x, first) for x in values} for first in _orders(values)]
    readings = [reading for reading in readings if all(reading.values())]
    if not readings:
        years = {value: _year_in(value) for value in values}  # as with months in another language
        is_dated = DATE_HEADING.search(column) and all(years.values())
        return {value: str(year) for value, year in years.items()} if is_dated else None
    merged, *others = (_merged(reading) for reading in readings)
    if all(other == merged for other in others):
        return merged
    example = next(value for value in values if merged[value] != others[0][value])
    warn(
        f"the day and the month could be either way round in {quoted(example)}, so the groups are "
        "years.\n  For months or days, write the dates as in 2019-03-04."
    )
    return {value: period[:4] for value, period in merged.items()}


def _orders(values: Collection[str]) -> list[bool]:
    """Whether the day may come first, and whether the month may, in all the values."""
    numbers = [match for value in values if (match := DAY_OR_MONTH_FIRST.fullmatch(value))]
    if not numbers:
        return [False]  # the order makes no difference, so one reading will do
    months = {True: [int(x[2]) for x in numbers], False: [int(x[1]) for x in numbers]}
    return [day_first for day_first, own in months.items() if max(own) <= 12]


def _merged(days: Mapping[str, str]) -> dict[str, str]:
    for length in ISO_LENGTHS:
        merged = {value: day[:length] if "-" in day else day for value, day in days.items()}
        if len(set(merged.values())) <= MOST_PERIODS:
            break
    return merged


def _in_iso(value: str, day_first: bool) -> str:
    """As much of a date as the value gives, or "" if it is none."""
    if ONLY_YEAR.fullmatch(value):
        return value.removesuffix(".0")
    is_numeric = bool(DAY_OR_MONTH_FIRST.fullmatch(value))
    if not is_numeric and not HOLDS_YEAR.search(value):
        return ""
    from dateutil.parser import parse  # most runs have no dates

    with suppress(ValueError, OverflowError):
        # A part that the value lacks comes from the default, and so differs between these.
        first, second = (
            parse(value, default=datetime(n, n, n), dayfirst=day_first and is_numeric)
            for n in (1, 3)
        )
        if first.year == second.year and first.month == second.month:
            return first.date().isoformat()[: ISO_LENGTHS[first.day != second.day]]
    return ""


def start_of(period: str) -> float:
    """When one of the `periods` starts, as a year with a fraction."""
    if year := ONLY_YEAR.fullmatch(period):
        return float(year[1])
    day = date.fromisoformat(f"{period}-01"[: ISO_LENGTHS[0]])
    return round(day.year + (day - date(day.year, 1, 1)).days / DAYS_A_YEAR, 4)
