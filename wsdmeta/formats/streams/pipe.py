"""Lines from a pipe, each as soon as it has arrived."""

import codecs
import io
from collections import deque
from collections.abc import Iterator

from wsdmeta.errors import where
from wsdmeta.formats.streams.encoding import is_utf8_despite
from wsdmeta.formats.streams.text import MAX_ROW_CHARACTERS, TextFile, TextStream, too_long

CHUNK_BYTES = 1 << 18


class Pipe(TextStream):
    """A stream that is read once, and of which `head` has been read already.

    The first lines to arrive decide the encoding. `start` is their text, as a file of its own.
    """

    def __init__(
        self, file: io.BufferedIOBase, head: bytes, name: str, encoding: str | None
    ) -> None:
        head = _with_a_whole_line(head, file)
        # After the last line break, a character may be cut in two.
        whole_lines = head[: _end_of_lines(head)] or head
        self.name = name
        self.head = head
        self.encoding = TextFile(io.BytesIO(whole_lines), name, encoding).encoding
        self._decoder = codecs.getincrementaldecoder(self.encoding)("surrogateescape")
        self._newlines = io.IncrementalNewlineDecoder(None, translate=False)
        self._may_be_utf8 = bool(encoding) and whole_lines.isascii() and b"\0" not in whole_lines
        self._file = file
        self._ready: deque[tuple[int, str]] = deque()
        self._unfinished_line = ""
        self._line_count = 0
        self._ended = False
        self._add(head)
        arrived = "".join(line for _, line in self._ready) + self._unfinished_line
        self.start = TextFile(io.BytesIO(arrived.encode(errors="replace")), name, "utf-8")

    @property
    def position(self) -> int:
        return 0  # a pipe has no size to measure progress against

    @property
    def waiting(self) -> bool:
        """Whether every line that has arrived and is not blank has been handed out."""
        return not any(line.strip() for _, line in self._ready)

    def first_lines(self) -> Iterator[tuple[int, str]]:
        return self.start.lines()

    def first_line(self) -> str:
        while self.waiting and not self._ended:
            self._add(self._file.read1(CHUNK_BYTES))
        return next((line for _, line in self._ready if line.strip()), "")

    def lines(self) -> Iterator[tuple[int, str]]:
        while self._ready or not self._ended:
            if self._ready:
                yield self._ready.popleft()
            else:
                self._add(self._file.read1(CHUNK_BYTES))

    def _add(self, chunk: bytes) -> None:
        """Queue the lines that a chunk completes. An empty chunk ends the stream."""
        self._ended = not chunk
        if self._may_be_utf8 and not chunk.isascii():
            chunk = self._settle_encoding(chunk)
        with self._explaining():
            text = self._newlines.decode(self._decoder.decode(chunk, self._ended), self._ended)
        for part in io.StringIO(text, newline=""):
            self._unfinished_line += part
            if len(self._unfinished_line) > MAX_ROW_CHARACTERS + len("\r\n"):
                raise too_long(where(self.name, self._line_count + 1))
            if part.endswith(("\n", "\r")):
                self._finish_line()
        if self._ended and self._unfinished_line:
            self._finish_line()

    def _settle_encoding(self, chunk: bytes) -> bytes:
        """ASCII did not show whether the named encoding is this stream's, but this chunk does."""
        self._may_be_utf8 = False
        if chunk[: _end_of_lines(chunk)].isascii():
            chunk += _with_a_whole_line(b"", self._file)
        whole_lines = chunk[: _end_of_lines(chunk)]
        if is_utf8_despite(
            self.encoding, io.BytesIO(chunk if whole_lines.isascii() else whole_lines)
        ):
            self.encoding = "utf-8"
            self._decoder = codecs.getincrementaldecoder(self.encoding)("surrogateescape")
        return chunk

    def _finish_line(self) -> None:
        self._line_count += 1
        self._ready.append((self._line_count, self._unfinished_line))
        self._unfinished_line = ""


def _with_a_whole_line(head: bytes, file: io.BufferedIOBase) -> bytes:
    """Read on until there is a line break, a full chunk or no more."""
    while not _end_of_lines(head) and len(head) < CHUNK_BYTES:
        more = file.read1(CHUNK_BYTES)
        if not more:
            break
        head += more
    return head


def _end_of_lines(data: bytes) -> int:
    """The position after the last line break, or 0 if there is none."""
    return max(data.rfind(b"\r"), data.rfind(b"\n")) + 1
