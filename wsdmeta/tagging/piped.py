"""Standard input as texts, for a program that answers each one before the next is sent."""

from collections.abc import Iterator

from wsdmeta.errors import where
from wsdmeta.formats.opening import STANDARD_INPUT, open_source
from wsdmeta.tagging.protection import ProtectedFiles


def piped_lines(*, encoding: str | None = None) -> Iterator[str]:
    """Yield each line as it arrives, without its ending, decoded as any text file is."""
    ProtectedFiles([STANDARD_INPUT]).check(None)
    with open_source(STANDARD_INPUT, encoding, streaming=True) as source:
        for number, line in source.lines():
            if error := source.fault(line):
                raise error.at(where(source.name, number))
            yield line.rstrip("\r\n")
