"""A user's file as lines of text, whatever its encoding and line endings."""

import gzip
import io
import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, cast

from wsdmeta.errors import WsdmetaError, where
from wsdmeta.formats.streams.encoding import detect_encoding, is_utf8_despite, named_encoding

MAX_ROW_CHARACTERS = 10_000_000
MAX_WHOLE_CHARACTERS = 500_000_000
PIECE_CHARACTERS = 1 << 16
OPENING_LINES = 300
BYTE_ORDER_MARK = "\ufeff"
# What the error handler "surrogateescape" makes of the bytes that it cannot decode.
UNDECODED = re.compile("[\udc80-\udcff]")
NAME_THE_ENCODING = "Save it as UTF-8, or name its encoding, as in --encoding cp1251."


class TextStream(ABC):
    """Lines of text from a file or a pipe. `name` is what messages call it."""

    name: str
    encoding: str

    @property
    @abstractmethod
    def position(self) -> int:
        """How many bytes of the stored file have been read."""

    @abstractmethod
    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines, numbered from 1, with their endings. See `fault` for bad bytes in them."""

    def first_lines(self) -> Iterator[tuple[int, str]]:
        """As many of `lines` as can be looked at without using them up."""
        return self.lines()

    def first_line(self) -> str:
        """The first line that is not blank. It is not used up."""
        return next((line for _, line in self.lines() if line.strip()), "")

    def opening(self) -> str:
        """Enough of its start to tell its format by. It is not used up."""
        lines = islice(self.first_lines(), OPENING_LINES)
        return "".join(line[:PIECE_CHARACTERS] for _, line in lines)[:PIECE_CHARACTERS]

    def pieces(self) -> Iterator[str]:
        """The text in pieces, for a format whose lines may be of any length."""
        return (line for _, line in self.lines())

    def whole(self) -> str:
        return "".join(self.pieces())

    def fault(self, text: str) -> WsdmetaError | None:
        """The error for a part of the text, if it has bytes that could not be decoded."""
        if text.isascii() or not UNDECODED.search(text):
            return None
        return WsdmetaError(f"this row has bytes that are not {self.encoding}.", NAME_THE_ENCODING)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            cause = f"this file is not {self.encoding} throughout."
            raise WsdmetaError(cause, NAME_THE_ENCODING, self.name) from error
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            cause = "this gzip file is damaged or cut short."
            raise WsdmetaError(cause, "Copy or compress it again.", self.name) from error


class TextFile(TextStream):
    """A seekable file, in gzip or not. `lines` starts from the top each time."""

    def __init__(self, stored: IO[bytes], name: str, encoding: str | None) -> None:
        self.name = name
        self._stored = stored
        self._file = decompressed(stored)
        self.encoding = named_encoding(encoding) if encoding else "utf-8"
        with self._explaining():
            if not encoding:
                self.encoding = detect_encoding(self._file, name)
            elif not self.encoding.startswith("utf-8") and is_utf8_despite(encoding, self._file):
                self.encoding = "utf-8"

    @property
    def position(self) -> int:
        return self._stored.tell()

    def lines(self) -> Iterator[tuple[int, str]]:
        number = 0
        with self._decoded() as text:
            while line := text.readline(MAX_ROW_CHARACTERS + len("\r\n")):
                number += 1
                if len(line.rstrip("\r\n")) > MAX_ROW_CHARACTERS:
                    raise too_long(where(self.name, number))
                if number == 1:
                    line = line.removeprefix(BYTE_ORDER_MARK)
                yield number, line

    def pieces(self) -> Iterator[str]:
        with self._decoded() as text:
            while piece := text.read(PIECE_CHARACTERS) + text.readline(PIECE_CHARACTERS):
                yield piece.removeprefix(BYTE_ORDER_MARK)

    def binary(self) -> IO[bytes]:
        """Its bytes from the top, for a format that decodes them by itself."""
        self._file.seek(0)
        return self._file

    def whole(self) -> str:
        with self._decoded() as file:
            text = file.read(MAX_WHOLE_CHARACTERS + 1)
        if len(text) > MAX_WHOLE_CHARACTERS:
            cause = f"this is longer than the limit of {MAX_WHOLE_CHARACTERS:,} characters."
            raise WsdmetaError(cause, "Split it, or save it as JSONL.", self.name)
        return text.removeprefix(BYTE_ORDER_MARK)

    @contextmanager
    def _decoded(self) -> Iterator[IO[str]]:
        with self._explaining():
            self._file.seek(0)
            text = io.TextIOWrapper(self._file, self.encoding, "surrogateescape", newline="")
            try:
                yield text
            finally:
                if not self._stored.closed:
                    text.detach()  # or the wrapper would close the file when it is collected


def is_gzip(head: bytes) -> bool:
    return head.startswith(b"\x1f\x8b")


def decompressed(file: IO[bytes]) -> IO[bytes]:
    """What a seekable file holds if it is gzip, or else the file itself."""
    file.seek(0)
    head = file.read(2)
    file.seek(0)
    return cast(IO[bytes], gzip.GzipFile(fileobj=file, mode="rb")) if is_gzip(head) else file


def too_long(place: str) -> WsdmetaError:
    cause = f"this row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters."
    return WsdmetaError(cause, "Split it into shorter rows.", place)
