"""HTML, which Markdown and EPUB also come down to. A paragraph, item or cell is a row."""

from collections.abc import Iterator, Mapping

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose.markup import Coverage, Dialect, Kind, table_of
from wsdmeta.formats.prose.parsing import html_rows
from wsdmeta.formats.rows import Row
from wsdmeta.formats.streams.text import UNDECODED, TextStream

ELEMENTS = {
    Kind.BLOCK: "address article aside blockquote body button caption center dd details dialog div "
    "dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li "
    "main menu ol p section summary table td th tr ul",
    Kind.PREFORMATTED: "pre",
    Kind.LINE: "br",
    Kind.PHRASE: "a label time",
    Kind.APART: "audio embed img input object sup video",
    Kind.HIDDEN: "rp rt script style template title",
    Kind.GAP: "iframe math select svg textarea",
    Kind.CODE: "code kbd samp",
    Kind.MENU: "nav noscript",
}
# A page's number, and the links to a note and back, as DPUB-ARIA, EPUB, pandoc and Project
# Gutenberg mark them.
PAGE_NUMBERS = frozenset(("pagebreak", "doc-pagebreak", "pagenum"))
NOTE_LINKS = frozenset(
    ("noteref", "doc-noteref", "backlink", "doc-backlink", "footnote-ref", "footnote-back")
)
WIKIPEDIA_NOTES = ("#cite_note-", "#cite_ref-")
MARKING_ATTRIBUTES = ("class", "role", "epub:type", "{http://www.idpf.org/2007/ops}type")
REPLACEMENT = "\ufffd"


def _by_attributes(name: str, attributes: Mapping[str, str]) -> Kind | None:
    marks = " ".join(attributes.get(key) or "" for key in MARKING_ATTRIBUTES).split()
    if name == "a" and (attributes.get("href") or "").startswith(WIKIPEDIA_NOTES):
        return Kind.GAP
    if name == "a" and not NOTE_LINKS.isdisjoint(marks):
        return Kind.GAP
    if name in ("span", "a") and not PAGE_NUMBERS.isdisjoint(marks):
        return Kind.HIDDEN
    if name in ("pre", "code") and any(map(_names_a_language, marks)):
        return Kind.MENU if name == "pre" else Kind.GAP
    return None


def _names_a_language(mark: str) -> bool:
    is_text = mark.removeprefix("language-") in ("text", "txt", "plain", "plaintext", "none")
    return mark == "sourceCode" or (mark.startswith("language-") and not is_text)


HTML = Dialect(table_of(ELEMENTS), by_attributes=_by_attributes)


def page_rows(source: TextStream, coverage: Coverage) -> Iterator[Row]:
    """The paragraphs of a file of HTML."""
    fault: WsdmetaError | None = None

    def pieces() -> Iterator[str]:
        nonlocal fault
        for piece in source.pieces():
            fault = fault or source.fault(piece)
            yield UNDECODED.sub(REPLACEMENT, piece) if fault else piece

    for row in html_rows(pieces(), HTML, source.name, coverage):
        if fault and REPLACEMENT in row.fields["text"]:
            row.error = fault
        yield row


def read(file: InputFile) -> Document:
    return Document(_rows(file.text()))


def _rows(source: TextStream) -> Iterator[Row]:
    coverage = Coverage()
    yield from page_rows(source, coverage)
    coverage.report(source.name)


def is_html(source: TextStream) -> bool:
    return source.first_line().lstrip()[:20].lower().startswith(("<!doctype html", "<html"))


INPUT = InputFormat(
    name="html",
    extensions=(".html", ".htm", ".xhtml"),
    read=read,
    recognises=is_html,
    xml_roots=("html",),
    is_document=True,
    marked_up=True,
)
