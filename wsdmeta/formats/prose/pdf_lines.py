"""The lines of a PDF's pages, as PDFium reads them, with the faults of typesetting undone."""

import ctypes
import math
import re
import threading
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import filterfalse
from statistics import mode
from typing import IO, Any

from wsdmeta.errors import WsdmetaError

MAX_PAGES = 20_000
PDFIUM = threading.Lock()  # which must not be used by two threads at once
FINAL_HYPHEN = "\x02"  # PDFium's sign for a hyphen that ends a line
LINE = re.compile(f"[^\r\n{FINAL_HYPHEN}]+{FINAL_HYPHEN}?")
GAP = re.compile(r"(?<=\S) +(?=\S)")
CELL_GAP = 1.8  # times the usual distance from one word's last letter to the next one's first
LINE_BREAK = re.compile(r"(?<=\S)[ ]?\r\n(?=\S)")
SPACE_AT_LIGATURE = re.compile(r"(?:(?<=f[fil])|(?<=[\ufb00-\ufb06])) (?=\w)")
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
UNKNOWN_GLYPH = re.compile(r"[\x00-\x08\x0e-\x1f\ufffe\uffff]")
NUMBER_AT_WORD = re.compile(r"(?<=[^\d\s])\d{1,3}(?:[,\u2013-]\d{1,3})*|\d{1,3}(?=\s{0,4}[^\W\d])")
NUMBER_OF_NOTE = re.compile(r"^\d{1,3}(?=[A-Z](?:[a-z]| [a-z]))")
# TeX draws these over or under a letter. Each has its combining form.
ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
MOST_TWINS = 50  # lines of a page that have the same text
LONGEST_LINE = 120  # characters
# These are shares of the letters' size.
WORD_GAP = 0.12
RAISED = 0.2
SAME_LINE = 0.9


@dataclass(frozen=True, slots=True)
class Box:
    """Where a character or a line is, in points, on a page that is turned so that it is upright."""

    left: float
    right: float
    baseline: float
    size: float


@dataclass(frozen=True, slots=True)
class PdfLine(Box):
    """`from_edge` is how far it is from the top or the bottom, as a share of the page's height."""

    page: int
    text: str
    from_edge: float
    starts_note: bool


def pages_of(content: IO[bytes], file: str) -> Iterator[list[PdfLine]]:
    """Each page's lines, in the order in which they were drawn."""
    import pypdfium2

    with PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
        if len(document) > MAX_PAGES:
            cause = f"it has more than the limit of {MAX_PAGES:,} pages."
            raise WsdmetaError(cause, "Split it into several files.", file)
        for index in range(len(document)):
            with closing(document[index]) as page:
                yield list(_printed_once(_Page(page).lines(index + 1)))


def _printed_once(lines: list[PdfLine]) -> Iterator[PdfLine]:
    """PDFium sees that text is printed over itself only if the two are drawn together."""
    earlier: dict[str, deque[tuple[float, float]]] = defaultdict(lambda: deque(maxlen=MOST_TWINS))
    for line in lines:
        places = earlier["".join(line.text.split())]
        place = line.left, line.baseline
        if all(math.dist(place, other) > RAISED * line.size for other in places):
            places.append(place)
            yield line


class _Page:
    """`_characters` has what is to be read for each of PDFium's, which may be nothing."""

    def __init__(self, page: Any) -> None:
        import pypdfium2.raw

        self._pdfium = pypdfium2.raw
        self._text_page = page.get_textpage()
        count = self._text_page.count_chars()
        sample = range(0, count, count // 20 + 1)
        turn = mode(map(self._turn_of, sample)) if count else 0
        if turn != page.get_rotation():  # PDFium puts lines in order only if they are upright
            self._text_page.close()
            page.set_rotation(turn)
            self._text_page = page.get_textpage()
        self._cosine = math.cos(math.radians(turn))
        self._sine = math.sin(math.radians(turn))
        left, bottom, right, top = page.get_bbox()
        across, up = zip(self._upright(left, bottom), self._upright(right, top), strict=True)
        self._left, self._right = sorted(across)
        self._bottom, self._top = sorted(up)
        code_of = self._pdfium.FPDFText_GetUnicode
        handle = self._text_page.raw
        codes = [code_of(handle, index) for index in range(self._text_page.count_chars())]
        self._drawn = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self._characters = list(self._drawn)
        self._after_note_numbers: set[int] = set()

    def lines(self, page_number: int) -> list[PdfLine]:
        self._close_false_gaps()
        self._compose_accents()
        self._drop_note_numbers()
        # With a character for each of PDFium's, offsets in this are still its indices.
        layout = "".join(character[:1] or " " for character in self._characters)
        lines = []
        for line in LINE.finditer(layout):
            for start, end in self._cells(layout, *line.span()):
                indices = [index for index in range(start, end) if not layout[index].isspace()]
                if indices and not (self._is_shown(indices[0]) and self._is_shown(indices[-1])):
                    for index in filterfalse(self._is_shown, indices):
                        self._characters[index] = ""
                    indices = [index for index in indices if self._characters[index]]
                if indices and (text := _spelled("".join(self._characters[start:end]))):
                    lines.append(self._line(page_number, text, indices))
        return lines

    def _cells(self, layout: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """A row of a table has gaps far wider than its spaces. Justified text has equal ones."""
        gaps = [gap.span() for gap in GAP.finditer(layout, start, end)]
        widths = [abs(self._origin(last)[0] - self._origin(first - 1)[0]) for first, last in gaps]
        usual = sorted(widths)[len(widths) // 4] if widths else 0
        for (first, last), width in zip(gaps, widths, strict=True):
            if width > CELL_GAP * usual and self._is_blank_between(first - 1, last):
                yield start, first
                start = last
        yield start, end

    def _is_blank_between(self, first: int, last: int) -> bool:
        before, after = self._box(first), self._box(last)
        is_wide = max(after.left - before.right, before.left - after.right) > before.size
        return is_wide and self._drawn[first + 1 : last].isspace()

    def _line(self, page: int, text: str, indices: list[int]) -> PdfLine:
        boxes = [self._box(indices[(len(indices) - 1) * quarter // 4]) for quarter in range(5)]
        usual = sorted(boxes, key=lambda box: box.size)[2]
        left = min(box.left for box in boxes)
        right = max(box.right for box in boxes)
        margin = min(self._top - usual.baseline, usual.baseline - self._bottom)
        from_edge = margin / (self._top - self._bottom or 1)
        is_note = indices[0] in self._after_note_numbers
        return PdfLine(left, right, usual.baseline, usual.size, page, text, from_edge, is_note)

    def _is_shown(self, index: int) -> bool:
        """A page that was cut from a spread may hold all the text of the facing page too."""
        box = self._box(index)
        is_across = self._left <= box.right and box.left <= self._right
        return is_across and self._bottom - box.size <= box.baseline <= self._top

    def _close_false_gaps(self) -> None:
        """PDFium may end a line at a superscript, and some fonts have a space under a ligature."""
        for gap in (*LINE_BREAK.finditer(self._drawn), *SPACE_AT_LIGATURE.finditer(self._drawn)):
            before, after = self._box(gap.start() - 1), self._box(gap.end())
            size = max(before.size, after.size)
            width = after.left - before.right
            if abs(after.baseline - before.baseline) < SAME_LINE * size and abs(width) < size:
                self._replace(gap.span(), " " if width > WORD_GAP * size else "")

    def _compose_accents(self) -> None:
        for accent in ACCENT.finditer(self._drawn):
            at = accent.start()
            neighbours = [self._neighbour(at, 1), self._neighbour(at, -1)]
            # PDFium may put an accent after the rest of its line.
            earlier = () if accent[0].isascii() else range(at - 2, max(at - LONGEST_LINE, -1), -1)
            box = self._box(at)
            letter = next((i for i in (*neighbours, *earlier) if self._is_under(i, box)), None)
            if letter is not None:
                marked = self._characters[letter].replace("ı", "i") + ACCENTS[accent[0]]
                first, last = sorted((letter if letter in neighbours else at, at))
                self._replace((first, last + 1), "")
                self._characters[letter] = unicodedata.normalize("NFC", marked)

    def _is_under(self, index: int, accent: Box) -> bool:
        if not self._drawn[index].isalpha() or self._drawn[index] in ACCENTS:
            return False
        letter = self._box(index)
        is_near = abs(letter.baseline - accent.baseline) < letter.size / 2
        return is_near and letter.left < (accent.left + accent.right) / 2 < letter.right

    def _drop_note_numbers(self) -> None:
        """A footnote's raised number would be part of its word, or hide the end of a sentence."""
        for number in NUMBER_AT_WORD.finditer(self._drawn):
            before = self._neighbour(number.start(), -1)
            after = self._neighbour(number.end() - 1, 1)
            if self._is_raised(number.start(), before):
                self._replace(number.span(), " " if self._drawn[after].isalpha() else "")
            elif self._is_raised(number.start(), after):
                self._replace(number.span(), "")
                self._after_note_numbers.add(after)

    def _is_raised(self, index: int, beside: int) -> bool:
        box, word = self._box(index), self._box(beside)
        return RAISED * word.size < box.baseline - word.baseline < SAME_LINE * word.size

    def _replace(self, span: tuple[int, int], text: str) -> None:
        start, end = span
        self._characters[start:end] = [text] + [""] * (end - start - 1)

    def _neighbour(self, index: int, step: int) -> int:
        """The next character in this direction that is no space, or else this one."""
        others = range(index + step, len(self._drawn) if step > 0 else -1, step)
        return next((other for other in others if not self._drawn[other].isspace()), index)

    def _matrix(self, index: int) -> Any:
        matrix = self._pdfium.FS_MATRIX()
        self._pdfium.FPDFText_GetMatrix(self._text_page.raw, index, matrix)
        return matrix

    def _turn_of(self, index: int) -> int:
        """The nearest right angle to a character's slope, in degrees."""
        matrix = self._matrix(index)
        return round(math.degrees(math.atan2(matrix.b, matrix.a)) / 90) % 4 * 90

    def _upright(self, x: float, y: float) -> tuple[float, float]:
        return x * self._cosine + y * self._sine, y * self._cosine - x * self._sine

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = ctypes.c_double(), ctypes.c_double()
        self._pdfium.FPDFText_GetCharOrigin(self._text_page.raw, index, x, y)
        return self._upright(x.value, y.value)

    def _box(self, index: int) -> Box:
        handle = self._text_page.raw
        outline = self._pdfium.FS_RECTF()
        self._pdfium.FPDFText_GetLooseCharBox(handle, index, outline)
        corners = (outline.left, outline.bottom), (outline.right, outline.top)
        left, right = sorted(self._upright(*corner)[0] for corner in corners)
        matrix = self._matrix(index)
        size = self._pdfium.FPDFText_GetFontSize(handle, index) * math.hypot(matrix.c, matrix.d)
        return Box(left, right, self._origin(index)[1], abs(size))


def _spelled(line: str) -> str:
    """The line with letters for its ligatures, and whole characters for any halves of UTF-16."""
    whole = line.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    spelled = whole.replace(FINAL_HYPHEN, "-").translate(LIGATURES).strip()
    return UNKNOWN_GLYPH.sub("\ufffd", NUMBER_OF_NOTE.sub(r"\g<0> ", spelled))
