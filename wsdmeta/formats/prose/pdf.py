"""PDF with a text layer: from its lines to its paragraphs. Pages are numbered as lines."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from statistics import median

from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose.archives import explaining
from wsdmeta.formats.prose.paragraphs import paragraph
from wsdmeta.formats.prose.pdf_lines import PdfLine, pages_of
from wsdmeta.formats.prose.wrapping import (
    LIST_ITEM,
    ends_sentence,
    runs_into,
    starts_in_lower_case,
)
from wsdmeta.formats.rows import Row

MARGIN = 0.15  # of a page's height, at its top and at its bottom
SAME_SIZE = 0.06  # of the letters' size
OTHER_FONT = 0.15  # of that size, by which a line in another font may differ within a paragraph
WIDER_LEADING = 1.2  # times the usual, which parts two paragraphs
MOST_LEADING = 3  # times the letters' size, which is more than double spacing has
SINGLE_LEADING = 1.2
MOST_UNKNOWN = 0.05  # of a page's characters
FURTHEST_BACK = 1000  # paragraphs, such as a table's cells, that may interrupt a sentence
PAGE_NUMBER = re.compile(r"\W*(?:\d+|[ivxlc]+|[IVXLC]+)?\W*")
CAPTION = re.compile(r"(?:Fig\.|Figure|Table|Tab\.) ?\d+[.:]", re.IGNORECASE)
OUTER_LINES = 8


class _Setting:
    """How a document's body is set: the size of its letters, and the distance between its lines."""

    def __init__(self, pages: Sequence[Sequence[PdfLine]]) -> None:
        sizes: Counter[float] = Counter()
        for line in (line for page in pages for line in page if line.from_edge >= MARGIN):
            sizes[round(line.size, 1)] += len(line.text)
        self._size = max(sizes, key=sizes.__getitem__, default=math.inf)
        drops: dict[int, list[float]] = defaultdict(list)
        for above, line in (pair for page in pages for pair in pairwise(page)):
            if (drop := _drop(above, line)) and runs_into(above.text, line.text):
                drops[round(above.size)].append(drop)
        self._leadings = {size: median(found) for size, found in drops.items()}

    def is_title(self, line: PdfLine) -> bool:
        return line.size > (1 + OTHER_FONT) * self._size

    def is_gap(self, line: PdfLine, distance: float) -> bool:
        """Whether this is more than lines of its size have between them within a sentence."""
        usual = self._leadings.get(round(line.size), SINGLE_LEADING * line.size)
        return distance > WIDER_LEADING * usual


@dataclass
class _Paragraph:
    """It `is_cut` if its last line fills its column, and does not end a sentence."""

    lines: list[PdfLine]
    is_cut: bool


def read(file: InputFile) -> Document:
    return Document(_rows(file))


def _rows(file: InputFile) -> Iterator[Row]:
    with explaining(file.path, "PDF"):
        pages = list(pages_of(file.binary(), file.path))
    _report_unread(pages, file.path)
    setting = _Setting(pages)
    lines = _without_running_heads(pages, setting)
    columns = _columns(lines, setting)
    pieces = (piece for column in columns for piece in _paragraphs_in(column, setting))
    for joined in _rejoined(pieces):
        if row := paragraph((line.page, line.text) for line in joined.lines):
            row.fields = {"page": row.line, "text": row.fields["text"]}
            row.line_label = "page"
            yield row


def _report_unread(pages: Sequence[Sequence[PdfLine]], file: str) -> None:
    if not any(pages):
        remedy = "If it is a scan, give it one with an OCR program, such as OCRmyPDF."
        raise WsdmetaError("this PDF has no text layer.", remedy, file)
    texts = dict(enumerate(("".join(line.text for line in page) for page in pages), 1))
    empty = [number for number, text in texts.items() if not text]
    garbled = [n for n, text in texts.items() if text.count("\ufffd") > MOST_UNKNOWN * len(text)]
    for numbers, fault in ((empty, "no text layer"), (garbled, "letters that cannot be read")):
        if numbers:
            more = f", and so have {len(numbers) - 1:,} more" if len(numbers) > 1 else ""
            warn(f"{file}: page {numbers[0]} has {fault}{more}.")


def _same_size(first: PdfLine, second: PdfLine) -> bool:
    return abs(first.size - second.size) <= SAME_SIZE * first.size


def _drop(above: PdfLine, line: PdfLine) -> float | None:
    """How far a line is below the last one, if it could be the next of the same paragraph."""
    distance = above.baseline - line.baseline
    is_below = above.page == line.page and above.size / 2 < distance < MOST_LEADING * above.size
    overlaps = line.left < above.right and above.left < line.right
    is_alike = abs(above.size - line.size) <= OTHER_FONT * above.size
    return distance if is_below and overlaps and is_alike else None


def _without_running_heads(
    pages: Sequence[Sequence[PdfLine]], setting: _Setting
) -> Iterator[PdfLine]:
    """Leave out page numbers, and what several pages have in their margins but a slide's title."""

    def pattern(line: PdfLine) -> str:
        return re.sub(r"[\d\s]+", "", line.text)

    outer = [_outer_lines(page, setting) for page in pages]
    repeats = Counter(text for lines in outer for text in set(map(pattern, lines)))
    for page, lines in zip(pages, outer, strict=True):
        for line in page:
            is_repeated = line.from_edge < MARGIN and repeats[pattern(line)] > 1
            is_text = line.starts_note or setting.is_title(line) or ends_sentence(line.text)
            is_head = is_repeated and not is_text
            if not (line in lines and (is_head or PAGE_NUMBER.fullmatch(line.text))):
                yield line


def _outer_lines(page: Sequence[PdfLine], setting: _Setting) -> set[PdfLine]:
    """The few lines at a page's top and bottom that a gap or their size parts from the rest."""
    ordered = sorted(page, key=lambda line: line.baseline)
    outer: set[PdfLine] = set()
    for lines in (ordered[:OUTER_LINES], ordered[::-1][:OUTER_LINES]):
        for count, (line, inner) in enumerate(pairwise(lines), 1):
            if count > 1 and line.from_edge > MARGIN and abs(line.baseline - lines[0].baseline) > 1:
                break
            distance = abs(inner.baseline - line.baseline)
            if setting.is_gap(inner, distance) or (distance > 1 and not _same_size(line, inner)):
                outer.update(lines[:count])
    return outer


def _columns(lines: Iterator[PdfLine], setting: _Setting) -> Iterator[list[PdfLine]]:
    """The runs of lines that stand one below another, with no wider gap than a sentence has."""
    column: list[PdfLine] = []
    for line in lines:
        if column:
            above = column[-1]
            drop = _drop(above, line)
            if not drop or line.starts_note or setting.is_gap(above, drop):
                yield column
                column = []
        column.append(line)
    if column:
        yield column


def _paragraphs_in(column: Sequence[PdfLine], setting: _Setting) -> Iterator[_Paragraph]:
    """A paragraph ends where the next word would have fitted, or before an indent or a bullet."""
    left = min(line.left for line in column)
    right = max(line.right for line in column)

    def is_full(line: PdfLine, next_letters: int) -> bool:
        letter_width = (line.right - line.left) / len(line.text)
        return (right - left) - (line.right - line.left) < (next_letters + 8) * letter_width

    lines = [column[0]]
    for above, line in pairwise(column):
        is_set_off = line.left - left > line.size / 2 and line.left > above.left + line.size / 2
        starts_anew = LIST_ITEM.match(line.text) or (is_set_off and ends_sentence(above.text))
        goes_on = is_full(above, len(line.text.split()[0])) and not starts_anew
        if not (goes_on or runs_into(above.text, line.text)):
            yield _Paragraph(lines, is_cut=False)
            lines = []
        lines.append(line)
    last = lines[-1]
    is_prose = not setting.is_title(last) and (len(column) > 1 or len(last.text.split()) > 4)
    yield _Paragraph(lines, is_prose and is_full(last, 4) and not ends_sentence(last.text))


def _rejoined(pieces: Iterator[_Paragraph]) -> list[_Paragraph]:
    """A sentence may go on in the next column or page, past any footnotes, tables or captions."""
    paragraphs: list[_Paragraph] = []
    previous = None
    for piece in pieces:
        if previous and (start := _start_of(piece.lines[0], previous, paragraphs[-FURTHEST_BACK:])):
            start.lines += piece.lines
            start.is_cut = piece.is_cut
        else:
            paragraphs.append(piece)
        previous = piece.lines[-1]
    return paragraphs


def _start_of(line: PdfLine, previous: PdfLine, earlier: Sequence[_Paragraph]) -> _Paragraph | None:
    """The paragraph that goes on in this line, if one does. `previous` was drawn just before it."""
    is_next_cell = previous.page == line.page and abs(previous.baseline - line.baseline) < 1
    if is_next_cell or line.starts_note or CAPTION.match(line.text):
        return None
    alike = [
        other
        for other in takewhile(lambda x: x.lines[-1].page >= line.page - 2, reversed(earlier))
        if _same_size(other.lines[-1], line) and not CAPTION.match(other.lines[0].text)
    ]
    # Notes may be as large as the body. They go on at the foot of a column, and not at its head.
    at_head = _has_turned(previous, line)
    notes = [other for other in alike if other.lines[0].starts_note and not at_head]
    body = [other for other in alike if not other.lines[0].starts_note]
    in_lower_case = starts_in_lower_case(line.text)
    for other in notes + body:
        last = other.lines[-1]
        is_latest = other is (body or notes)[0]
        if not _has_turned(last, line):
            goes_on = last is previous and in_lower_case and not ends_sentence(last.text)
        elif is_latest:
            goes_on = other.is_cut or runs_into(last.text, line.text)
        else:
            goes_on = other.is_cut and in_lower_case
        if goes_on:
            return other
    return None


def _has_turned(last: PdfLine, line: PdfLine) -> bool:
    """Whether the line is on a later page, or in a later column."""
    return last.page < line.page or last.baseline < line.baseline or last.right < line.left


INPUT = InputFormat(name="pdf", extensions=(".pdf",), read=read, is_document=True)
