"""The concordances that Sketch Engine and CQP print as text, with marks around each hit."""

import re
from collections.abc import Iterator

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import TextStream
from wsdmeta.formats.tables.kwic import without_tags
from wsdmeta.formats.tables.table import TableRow

CONTEXTS = r"(?P<left>.*?){}(?P<hit>{}){}(?P<right>.*)"
NO_TAG = r"(?!/?(?:s|p|g|doc|text)/?>|/)[^<>\s](?:[^<>=]*[^<>\s])?"
LAYOUTS = tuple(
    re.compile(start + CONTEXTS.format(*marks))
    for start, *marks in (
        # Sketch Engine's download, in its two views, and its corpquery.
        (r"(?:(?P<reference>[^|<>]*?)\s*\|)?", "<coll>", ".*?", "</coll>"),
        (r"(?P<reference>(?:\d+\s+)?(?:doc)?#\d+\S*|[^|<>]*?(?=\s\|))\s+\|?", "< ", "[^<>]+", " >"),
        # CQP gives a position, and perhaps some attributes such as <text_id a1>.
        (r"\s*(?P<reference>\d+:(?: (?:<\w+ [^<>]*>)+:)?) ", "<", NO_TAG, ">"),
    )
)
HEADER = re.compile(r"(?i)(?:sub)?corpus:|size:|hits:|query:|reference,|#[ -]|#$")
LONGEST_LINE = 5000
NO_HIT = WsdmetaError(
    "this line of a concordance has no marked hit.", "Remove it, or add --from text."
)


def read(file: InputFile) -> Document:
    return Document(_rows(file.text()))


def _rows(source: TextStream) -> Iterator[Row]:
    for number, line in source.lines():
        if parts := _parts(line):
            fields = {name: without_tags(parts[name]) for name in ("left", "hit", "right")}
            reference = (parts["reference"] or "").strip(": ")
            yield TableRow(number, {"reference": reference} | fields, source.fault(line))
        elif line.strip() and not HEADER.match(line):
            yield TableRow(number, {"raw": line.rstrip("\r\n")}, NO_HIT)


def _parts(line: str) -> re.Match[str] | None:
    if "<" not in line or len(line) > LONGEST_LINE:
        return None
    spaced = " ".join(line.split()) + " "
    return next(filter(None, (layout.match(spaced) for layout in LAYOUTS)), None)


def _is_printed_concordance(source: TextStream) -> bool:
    lines = [x for x in source.opening().splitlines() if x.strip() and not HEADER.match(x)]
    return sum(bool(_parts(line)) for line in lines) > 0.8 * len(lines)


INPUT = InputFormat(name="kwic", extensions=(), read=read, recognises=_is_printed_concordance)
