"""What the formats that are made of XML share."""

from contextlib import suppress
from typing import IO
from xml.parsers import expat

from wsdmeta.errors import WsdmetaError, where

CHUNK_BYTES = 1 << 16


def parse_chunk(parser: expat.XMLParserType, chunk: bytes, path: str, remedy: str) -> None:
    """Give the parser more of a file. An empty chunk ends the file."""
    try:
        parser.Parse(chunk, not chunk)
    except expat.ExpatError as error:
        cause = f"this is not well-formed XML: {expat.ErrorString(error.code)}."
        raise WsdmetaError(cause, remedy, where(path, error.lineno)) from error
    except (LookupError, ValueError) as error:
        cause = f"its encoding cannot be read: {error}."
        raise WsdmetaError(cause, "Save it as UTF-8.", where(path, 1)) from error


def local_name(element: str) -> str:
    """An element's name without its namespace's prefix."""
    return element.rpartition(":")[2]


def root_element(file: IO[bytes]) -> str | None:
    """The name of the outermost element, or None if the file does not start as XML does."""
    names = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda name, _: names.append(name)
    with suppress(WsdmetaError):  # whichever format reads the file will report that
        parse_chunk(parser, file.read(CHUNK_BYTES), "", "")
    return local_name(names[0]) if names else None
