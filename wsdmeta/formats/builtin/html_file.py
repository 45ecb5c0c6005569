"""Web pages. A paragraph, a heading, an item of a list or a cell of a table is a row."""

from wsdmeta.formats.document import Document
from wsdmeta.formats.format import Format, InputFile
from wsdmeta.formats.source import Text


def read(file: InputFile) -> Document:
    from wsdmeta.formats.web_pages import page_rows  # most runs need not import html.parser

    return Document(page_rows(file.text()))


def is_html(source: Text) -> bool:
    return source.first_line().lstrip()[:20].lower().startswith(("<!doctype html", "<html"))


FORMAT = Format(
    name="html",
    extensions=(".html", ".htm", ".xhtml"),
    read=read,
    recognises=is_html,
    is_document=True,
    marked_up=True,
)
