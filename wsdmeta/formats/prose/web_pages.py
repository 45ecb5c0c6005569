"""HTML, which Markdown, EPUB and DOCX also come down to. A paragraph, item or cell is a row."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser

from wsdmeta.errors import WsdmetaError, warn, where
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose.paragraphs import Draft, paragraph
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import MAX_ROW_CHARACTERS, TextStream, too_long

BLOCK = re.compile(
    "address|article|aside|blockquote|body|button|caption|center|dd|details|div|dl|dt|fieldset"
    "|figcaption|figure|footer|form|h[1-6]|header|hr|legend|li|main|nav|ol|p|pre|section|summary"
    "|table|td|th|tr|ul"
)
NOT_PROSE = re.compile(
    "iframe|math|nav|noscript|pre|script|select|style|svg|template|textarea|title"
)
# These end with their paragraph, even if their end tag was forgotten.
INLINE_NOT_PROSE = ("code", "kbd", "samp", "tt", "rt", "rp")
# The links to a footnote and back, as DPUB-ARIA, EPUB, pandoc, mammoth and Wikipedia mark them.
NOTE_LINK = re.compile(
    r"noteref|backlink|^footnote-(?:ref|back)|^#(?:foot|end)note-(?:ref-)?\d+$|^#cite_(?:note|ref)-"
)
ADDRESS = re.compile(
    r"""(?:\b(?:https?|ftp)://|\bwww\.)[^\s<>"]*[^\s<>".,;:!?)\]]"""
    r"|(?<![\w.+-])(?:mailto:)?[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
)
CHUNK_CHARACTERS = 1 << 16


def page_rows(source: TextStream) -> Iterator[Row]:
    """The paragraphs of a file of HTML."""
    lines = (line.rstrip("\r\n") + "\n" for _, line in source.lines())
    for row in html_rows(lines, source.name):
        row.error = source.fault(row.fields["text"])
        yield row


def html_rows(pieces: Iterable[str], name: str) -> Iterator[Row]:
    """The paragraphs of HTML that comes in pieces. `name` is what messages call it."""
    parser = _Parser()
    unfinished = 0
    for chunk in _chunks(pieces):
        rows = parser.rows_in(chunk, name)
        unfinished = 0 if rows else unfinished + len(chunk)
        if unfinished > 5 * MAX_ROW_CHARACTERS:  # which leaves room for pictures and scripts
            raise too_long(where(name, parser.getpos()[0]))
        yield from rows
    yield from parser.rows_in("", name)


def _chunks(pieces: Iterable[str]) -> Iterator[str]:
    chunk = ""
    for piece in pieces:
        chunk += piece
        if len(chunk) >= CHUNK_CHARACTERS:
            yield chunk
            chunk = ""
    if chunk:
        yield chunk


def _without_addresses(text: str) -> str:
    # Looking for these is much quicker than the pattern.
    return ADDRESS.sub("", text) if "://" in text or "www." in text or "@" in text else text


class _Parser(HTMLParser):
    """`_hidden_by` is the element whose content is being left out, once for each that is open."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[Row] = []
        self._draft = Draft()
        self._hidden_by: list[str] = []
        self._hidden_from = 0
        self._after_line_break = False

    def rows_in(self, chunk: str, name: str) -> list[Row]:
        """The paragraphs that end in this chunk. An empty chunk ends the page."""
        self._rows = []
        try:
            self.feed(chunk)
            if not chunk:
                self.close()
        except AssertionError as error:  # which is how html.parser refuses an unknown <![...
            place = where(name, self.getpos()[0])
            raise WsdmetaError("this is not HTML.", "Remove or correct it.", place) from error
        if not chunk:
            self._end_paragraph()
            if self._hidden_by:
                place = where(name, self._hidden_from)
                warn(f"{place}: <{self._hidden_by[0]}> is never closed, so the rest is left out.")
        return self._rows

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        line, _ = self.getpos()
        if BLOCK.fullmatch(tag):
            self._end_paragraph()
        if self._hidden_by:
            if tag == self._hidden_by[0]:
                self._hidden_by.append(tag)
        elif NOT_PROSE.fullmatch(tag) or tag in INLINE_NOT_PROSE or _is_note_link(tag, attrs):
            self._hidden_by.append(tag)
            self._hidden_from = line
        elif tag == "br" and self._after_line_break:
            self._end_paragraph()
        elif tag == "br":
            self._draft.break_line(line)
            self._after_line_break = True
        elif tag == "sup":  # or a footnote's number would become part of its word
            self._draft.add(" ", line)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._hidden_by:
            self._hidden_by.pop()
        if BLOCK.fullmatch(tag):
            self._end_paragraph()

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self._draft.add(_without_addresses(data), self.getpos()[0])
            if not data.isspace():
                self._after_line_break = False

    def _end_paragraph(self) -> None:
        if self._hidden_by and not NOT_PROSE.fullmatch(self._hidden_by[0]):
            self._hidden_by = []
        row = paragraph(self._draft.take())
        if row and any(map(str.isalnum, row.fields["text"])):
            self._rows.append(row)


def _is_note_link(tag: str, attributes: list[tuple[str, str | None]]) -> bool:
    return tag == "a" and any(NOTE_LINK.search(value or "") for _, value in attributes)


def read(file: InputFile) -> Document:
    return Document(page_rows(file.text()))


def is_html(source: TextStream) -> bool:
    return source.first_line().lstrip()[:20].lower().startswith(("<!doctype html", "<html"))


INPUT = InputFormat(
    name="html",
    extensions=(".html", ".htm", ".xhtml"),
    read=read,
    recognises=is_html,
    is_document=True,
    marked_up=True,
)
