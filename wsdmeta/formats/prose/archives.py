"""What DOCX, EPUB and PDF share: they are not text, and may be damaged in many ways."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats.format import InputFile

MAX_UNPACKED_MB = 500
MAX_LIST_MB = 20
"""The limit for a part that lists the others, which alone is held in memory."""


@contextmanager
def explaining(path: str, kind: str) -> Iterator[None]:
    """Turn whatever a library raises for a damaged file into our error."""
    try:
        yield
    except (WsdmetaError, Warning):
        raise
    except Exception as error:  # zip, XML and PDFium have errors of their own
        cause = f"this cannot be read as {kind} ({quoted(str(error) or type(error).__name__)})."
        raise WsdmetaError(cause, f"Save it again as {kind}, without a password.", path) from error


class Archive(zipfile.ZipFile):
    """A document that is a zip file of parts. Its pictures are never unpacked."""

    def __init__(self, file: InputFile) -> None:
        super().__init__(file.binary())
        self._path = file.path

    def check_size(self, parts: list[str], megabytes: int) -> None:
        if sum(self.getinfo(part).file_size for part in parts) > megabytes * 2**20:
            cause = f"its text unpacks to more than the limit of {megabytes} MB."
            raise WsdmetaError(cause, "Split it, or save it as plain text.", self._path)

    def elements(self, part: str, name: str) -> list[Any]:
        """The elements of this name in a part that lists others, if there is such a part."""
        from lxml import etree

        if part not in self.NameToInfo:
            return []
        self.check_size([part], MAX_LIST_MB)
        root = etree.fromstring(self.read(part), etree.XMLParser(resolve_entities=False))
        return list(root.iter(f"{{*}}{name}"))
