"""What DOCX, EPUB and PDF share: they are not text, and may be damaged in many ways."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.format import InputFile

MAX_UNPACKED_MB = 200
MARKUP = (".xml", ".rels", ".opf", ".xhtml", ".html", ".htm")


@contextmanager
def explaining(path: str, kind: str) -> Iterator[None]:
    """Turn whatever a library raises for a damaged file into our error."""
    try:
        yield
    except (WsdmetaError, Warning):
        raise
    except Exception as error:  # zip, XML and each part of a PDF have errors of their own
        cause = f"this cannot be read as {kind} ({quoted(str(error) or type(error).__name__)})."
        raise WsdmetaError(cause, f"Save it again as {kind}, without a password.", path) from error


def open_archive(file: InputFile) -> zipfile.ZipFile:
    """Open a zip file, unless it holds too much markup. Its pictures are never unpacked."""
    archive = zipfile.ZipFile(file.binary())
    parts = [part for part in archive.infolist() if part.filename.lower().endswith(MARKUP)]
    if sum(part.file_size for part in parts) > MAX_UNPACKED_MB * 2**20:
        cause = f"its text unpacks to more than the limit of {MAX_UNPACKED_MB} MB."
        raise WsdmetaError(cause, "Split it, or save it as plain text.", file.path)
    return archive
