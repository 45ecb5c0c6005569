"""Open a path or standard input as lines of text."""

import gzip
import io
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.pipe import CHUNK, Pipe
from wsdmeta.formats.source import GZIP, Source
from wsdmeta.system.files import atomic_file

STANDARD_INPUT = "-"


def extension(path: str | Path) -> str:
    """A file's extension in lower case, not counting .gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_source(
    path: str, encoding: str | None, *, streaming: bool = False
) -> Iterator[Source | Pipe]:
    """Unless `streaming`, a pipe is read to its end first, so that a format can look ahead."""
    name = "standard input" if path == STANDARD_INPUT else path
    with ExitStack() as stack:
        source: Source | Pipe
        try:
            piped = path == STANDARD_INPUT
            file: IO[bytes] = sys.stdin.buffer if piped else stack.enter_context(open(path, "rb"))
            head = b"" if file.seekable() else file.read1(CHUNK)  # type: ignore[attr-defined]
            if file.seekable():
                source = Source(file, name, encoding)
            elif streaming and not head.startswith(GZIP):
                source = Pipe(file, head, name, encoding)
            else:
                copy = stack.enter_context(tempfile.TemporaryFile())
                copy.write(head)
                shutil.copyfileobj(file, copy)
                source = Source(copy, name, encoding)
        except OSError as error:
            cause = f"cannot read it: {error.strerror}."
            raise WsdmetaError(cause, "Check that the path names a file.", name) from error
        yield source


@contextmanager
def open_bytes(path: str) -> Iterator[IO[bytes]]:
    """For a binary format, which may be in gzip too."""
    with open_source(path, "latin-1") as source:
        assert isinstance(source, Source)
        yield source.file


@contextmanager
def binary_output(path: Path) -> Iterator[IO[bytes]]:
    """A file that replaces `path` if the block succeeds, compressed if the name ends in .gz."""
    with atomic_file(path) as scratch, scratch.open("wb") as file:
        if path.suffix.lower() != ".gz":
            yield file
            return
        # With no name or time in it, the same results give the same bytes.
        with gzip.GzipFile(
            filename="", mode="wb", compresslevel=6, fileobj=file, mtime=0
        ) as packed:
            yield cast(IO[bytes], packed)


@contextmanager
def text_output(path: Path | None) -> Iterator[IO[str]]:
    """As `binary_output`, for UTF-8 text. Without a path, it is standard output."""
    if path is None:
        yield sys.stdout
        sys.stdout.flush()
        return
    with (
        binary_output(path) as raw,
        io.TextIOWrapper(raw, "utf-8", "backslashreplace", newline="") as file,
    ):
        yield file
