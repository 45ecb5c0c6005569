"""A user's file as lines of text, whatever its encoding and line endings."""

import codecs
import gzip
import io
import re
import warnings
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted, where

MAX_ROW_CHARACTERS = 10_000_000
MAX_WHOLE_CHARACTERS = 500_000_000
DETECTION_BLOCKS, BLOCK = 64, 1 << 20
GZIP = b"\x1f\x8b"
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
UNDECODED = re.compile("[\udc80-\udcff]")
BEYOND_ASCII = re.compile("[^\x00-\x7f\udc80-\udcff]")
# Western text has its accented letters one or two at a time; other scripts have whole words.
ANOTHER_SCRIPT = re.compile("[\udcc0-\udcff]{4}|[\udc81\udc8d\udc8f\udc90\udc9d]")
NAME_THE_ENCODING = "Save it as UTF-8, or name its encoding, as in --encoding cp1251."


class Text(ABC):
    name: str
    encoding: str

    @abstractmethod
    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered from 1, with their endings. Bytes that do not decode become surrogates."""

    @property
    @abstractmethod
    def position(self) -> int:
        """How many bytes of the stored file have been read."""

    def first_line(self) -> str:
        """The first line that is not blank. It is not used up."""
        return next((line for _, line in self.lines() if line.strip()), "")

    def whole(self) -> str:
        return "".join(line for _, line in self.lines())

    def fault(self, text: str) -> WsdmetaError | None:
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


class Source(Text):
    """A seekable file. `lines` starts from the top each time, so a format can look first."""

    def __init__(self, file: IO[bytes], name: str, encoding: str | None) -> None:
        self._stored, self.file, self.name = file, file, name
        file.seek(0)
        packed = file.read(len(GZIP)) == GZIP
        file.seek(0)
        if packed:
            self.file = gzip.GzipFile(fileobj=file, mode="rb")  # type: ignore[assignment]
        with self._explaining():
            self.encoding = _checked(encoding) if encoding else self._detect()

    @property
    def position(self) -> int:
        return self._stored.tell()

    def lines(self) -> Iterator[tuple[int, str]]:
        number = 0
        with self._explaining(), self._text(self.encoding) as text:
            while line := text.readline(MAX_ROW_CHARACTERS + 2):
                number += 1
                if len(line.rstrip("\r\n")) > MAX_ROW_CHARACTERS:
                    raise too_long(where(self.name, number))
                yield number, line.removeprefix("\ufeff") if number == 1 else line

    def whole(self) -> str:
        with self._explaining(), self._text(self.encoding) as file:
            text = file.read(MAX_WHOLE_CHARACTERS + 1)
        if len(text) > MAX_WHOLE_CHARACTERS:
            cause = f"this is longer than the limit of {MAX_WHOLE_CHARACTERS:,} characters."
            raise WsdmetaError(cause, "Split it, or save it as JSONL.", self.name)
        return text.removeprefix("\ufeff")

    @contextmanager
    def _text(self, encoding: str) -> Iterator[IO[str]]:
        self.file.seek(0)
        text = io.TextIOWrapper(self.file, encoding, "surrogateescape", newline="")
        try:
            yield text
        finally:
            if not self._stored.closed:
                text.detach()

    def _detect(self) -> str:
        self.file.seek(0)
        head = self.file.read(4096)
        for mark, encoding in BYTE_ORDER_MARKS.items():
            if head.startswith(mark):
                return encoding
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) > len(head) / 16 and min(even, odd) <= max(even, odd) / 20:
            return "utf-16-be" if even > odd else "utf-16-le"
        if head.startswith((b"PK\x03\x04", b"%PDF-")) or even + odd > 2 + len(head) / 100:
            raise WsdmetaError(
                "this is not a text file.",
                "Give it its proper extension, or save it as plain text.",
                self.name,
            )
        return self._utf8_or_windows()

    def _utf8_or_windows(self) -> str:
        """Real UTF-8 anywhere means that other bytes are damage, to be reported row by row."""
        undecoded = other_script = False
        with self._text("utf-8") as text:
            for _ in range(DETECTION_BLOCKS):
                if (block := text.read(BLOCK)).isascii():
                    continue
                good, bad = len(BEYOND_ASCII.findall(block)), len(UNDECODED.findall(block))
                if good * 4 > bad:  # other encodings form a valid sequence only by chance
                    return "utf-8"
                undecoded, other_script = True, bool(ANOTHER_SCRIPT.search(block))
                break
        if other_script:
            cause = "this file is neither UTF-8 nor Western European text."
            raise WsdmetaError(cause, NAME_THE_ENCODING, self.name)
        if undecoded:
            message = f"{self.name}: not UTF-8, so read as Windows-1252. --encoding overrides that."
            warnings.warn(message, WsdmetaWarning, stacklevel=1)
        return "cp1252" if undecoded else "utf-8"


def _checked(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError) as error:
        remedy = "Use a name such as utf-8, utf-16, cp1252 or cp1251."
        raise WsdmetaError(f"there is no encoding {quoted(encoding)}.", remedy) from error


def too_long(place: str) -> WsdmetaError:
    cause = f"this row is longer than the limit of {MAX_ROW_CHARACTERS:,} characters."
    return WsdmetaError(cause, "Split it into shorter rows.", place)
