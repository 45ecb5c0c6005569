"""PDF with a text layer, in the blocks that pdfminer finds. Pages are numbered as lines."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose.archives import explaining
from wsdmeta.formats.prose.paragraphs import Line, paragraph
from wsdmeta.formats.prose.wrapping import ends_sentence, runs_into
from wsdmeta.formats.rows import Row
from wsdmeta.system.extras import require

MARGIN = 0.12  # of a page's height, at its top and at its bottom
LIGATURE = re.compile("[\ufb00-\ufb06]")
UNKNOWN_GLYPH = re.compile(r"\(cid:\d+\)")
SMALL = 0.8  # of the usual size
SAME_SIZE = 0.5  # points


@dataclass(frozen=True)
class _Block:
    """Lines that stand together on a page. `size` is that of the letters in its first line."""

    page: int
    lines: list[str]
    size: float
    in_margin: bool

    @property
    def pattern(self) -> str:
        """Its text without numbers, which a running head has on every page."""
        return re.sub(r"[\d\s]+", "", "".join(self.lines))


def read(file: InputFile) -> Document:
    require("documents", "a PDF")
    return Document(_rows(file))


def _rows(file: InputFile) -> Iterator[Row]:
    with explaining(file.path, "PDF"):
        pages = list(_pages(file))
    if not any(pages):
        remedy = "If it is a scan, give it one with an OCR program, such as OCRmyPDF."
        raise WsdmetaError("this PDF has no text layer.", remedy, file.path)
    if empty := [number for number, blocks in enumerate(pages, 1) if not blocks]:
        more = f", nor have {len(empty) - 1:,} more" if len(empty) > 1 else ""
        warn(f"{file.path}: page {empty[0]} has no text layer{more}.")
    for lines in _paragraphs(list(_without_running_heads(pages))):
        if row := paragraph(lines):
            row.fields = {"page": row.line, "text": row.fields["text"]}
            row.line_label = "page"
            yield row


def _pages(file: InputFile) -> Iterator[list[_Block]]:
    import logging

    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams

    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # it remarks on every odd font
    content: Any = file.binary()
    for number, page in enumerate(extract_pages(content, laparams=LAParams(all_texts=True)), 1):
        blocks = []
        for box in _text_boxes(page):
            if lines := list(filter(None, map(_text, box))):
                in_margin = box.y1 < MARGIN * page.height or box.y0 > (1 - MARGIN) * page.height
                blocks.append(_Block(number, lines, _size(next(iter(box))), in_margin))
        yield blocks


def _text_boxes(container: Any) -> Iterator[Any]:
    from pdfminer.layout import LTFigure, LTTextBox

    for item in container:
        if isinstance(item, LTTextBox):
            yield item
        elif isinstance(item, LTFigure):
            yield from _text_boxes(item)


def _size(line: Any) -> float:
    """The usual size of a line's letters. The spaces that pdfminer adds have none."""
    sizes = sorted(glyph.size for glyph in line if hasattr(glyph, "size"))
    return float(sizes[len(sizes) // 2])


def _text(line: Any) -> str:
    """A line's text. A footnote's small number gets a space, or it would be part of its word."""
    small = SMALL * _size(line)
    text = ""
    for glyph in line:
        character = glyph.get_text()
        if character.isdigit() and text[-1:].isalpha() and glyph.size < small:
            text += " "
        text += character
    text = LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return UNKNOWN_GLYPH.sub("\ufffd", text).strip()


def _without_running_heads(pages: Sequence[Sequence[_Block]]) -> Iterator[_Block]:
    """Leave out page numbers, and what several pages have in their margins."""
    repeats = Counter(
        pattern for page in pages for pattern in {b.pattern for b in page if b.in_margin}
    )
    for page in pages:
        for block in page:
            is_repeated = block.in_margin and repeats[block.pattern] > 1 and len(page) > 1
            is_running_head = is_repeated and not ends_sentence(block.lines[-1])
            if block.pattern and not is_running_head:
                yield block


def _paragraphs(blocks: Sequence[_Block]) -> Iterator[list[Line]]:
    """A sentence may go on in the next block, column or page, past any footnotes or captions."""
    sizes = sorted(block.size for block in blocks for _ in block.lines)
    lines: list[Line] = []
    notes: list[list[Line]] = []
    size = 0.0
    for block in blocks:
        numbered = [(block.page, line) for line in block.lines]
        is_smaller = block.size < min(size, sizes[len(sizes) // 2]) - SAME_SIZE
        is_same_size = abs(block.size - size) <= SAME_SIZE
        if is_smaller and not ends_sentence(lines[-1][1]) and block.page == lines[-1][0]:
            if notes and runs_into(notes[-1][-1][1], block.lines[0]):
                notes[-1] += numbered
            else:
                notes.append(numbered)
        elif is_same_size and lines and runs_into(lines[-1][1], block.lines[0]):
            lines += numbered
        else:
            yield from (lines, *notes)
            lines = numbered
            notes = []
            size = block.size
    yield from (lines, *notes)


INPUT = InputFormat(name="pdf", extensions=(".pdf",), read=read, is_document=True)
