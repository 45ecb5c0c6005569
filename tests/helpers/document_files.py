"""Small DOCX, EPUB and PDF files, laid out as their specifications say."""

import io
import zipfile

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def docx(*paragraphs, embedded=None):
    body = "".join(f"<w:p>{runs}</w:p>" for runs in paragraphs)
    document = f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
    parts = {f"word/{name}": content for name, content in (embedded or {}).items()}
    links = "".join(f'<Relationship Type="/aFChunk" Target="/{name}"/>' for name in parts)
    parts["word/_rels/document.xml.rels"] = f"<Relationships>{links}</Relationships>"
    return zipped({"word/document.xml": document} | parts)


def epub(chapters, spine, more=None):
    items = "".join(
        f'<item id="{name}" href="text/{name}%20a.xhtml" media-type="application/xhtml+xml"/>'
        for name in chapters
    )
    order = "".join(f'<itemref idref="{name}"/>' for name in spine)
    parts = {
        "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:'
        'container"><rootfiles><rootfile full-path="book/a.opf"/></rootfiles></container>',
        "book/a.opf": '<package xmlns="http://www.idpf.org/2007/opf">'
        f"<manifest>{items}</manifest><spine>{order}</spine></package>",
    }
    pages = {f"book/text/{name} a.xhtml": page for name, page in chapters.items()}
    return zipped(parts | pages | (more or {}))


def pdf(*pages, turn=0):
    """Each page is a list of lines: the height on a page of 792 points, the size, and the text."""
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for lines in pages:
        stream = "\n".join(f"BT /F {size} Tf 72 {y} Td ({text}) Tj ET" for y, size, text in lines)
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Rotate {turn} "
            f"/Resources << /Font << /F 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>"
        )
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    body = io.StringIO()
    body.write("%PDF-1.4\n")
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{body.tell():010} 00000 n \n"
        body.write(f"{number} 0 obj\n{content}\nendobj\n")
    trailer = (
        f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{body.tell()}\n%%EOF\n"
    )
    return (body.getvalue() + table + trailer).encode()
