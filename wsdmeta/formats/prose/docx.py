"""Word documents, by way of the HTML that mammoth makes. Paragraphs are numbered as lines."""

from collections.abc import Iterator

from wsdmeta.formats.format import Document, InputFile, InputFormat
from wsdmeta.formats.prose.archives import explaining, open_archive
from wsdmeta.formats.prose.web_pages import html_rows
from wsdmeta.formats.rows import Row
from wsdmeta.system.extras import require

# The styles that pandoc, Word and LibreOffice give to code.
STYLE_MAP = """
p[style-name='Source Code'] => pre
p[style-name='HTML Preformatted'] => pre
p[style-name='Preformatted Text'] => pre
r[style-name='Verbatim Char'] => code
r[style-name='HTML Code'] => code
r[style-name='Source Text'] => code
"""


def read(file: InputFile) -> Document:
    require("documents", "a Word document")
    return Document(_rows(file))


def _rows(file: InputFile) -> Iterator[Row]:
    import mammoth

    with explaining(file.path, "DOCX"):
        page = mammoth.convert_to_html(
            open_archive(file).fp,
            style_map=STYLE_MAP,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        ).value
    for number, row in enumerate(html_rows([page], file.path), 1):
        fields = row.fields | {"line": number}
        yield Row(number, fields, line_starts=[(0, number)], line_label="paragraph")


INPUT = InputFormat(name="docx", extensions=(".docx",), read=read, is_document=True)
