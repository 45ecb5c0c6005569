"""Open users' files for reading and writing, whether plain, in gzip or standard streams."""

import gzip
import io
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats.streams.pipe import CHUNK_BYTES, Pipe
from wsdmeta.formats.streams.text import TextFile, TextStream, decompressed, is_gzip
from wsdmeta.system.files import STANDARD_INPUT, atomic_file
from wsdmeta.system.terminal import safe_for_terminal

Streams = Callable[[TextStream], bool]
"""Is shown the first lines to arrive in a pipe, and says whether to pass on each as it comes."""


def extension(path: str | Path) -> str:
    """A file's extension in lower case, not counting .gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_text(
    path: str, encoding: str | None, streams: Streams | None = None
) -> Iterator[TextStream]:
    """Open a file, or `-` for standard input, as lines of text.

    A pipe is read to its end first, so that a format can look ahead, unless it `streams`.
    """
    with ExitStack() as stack:
        stream: TextStream | None = None
        with _explaining(path):
            file, head = _open(path, stack)
            if streams and head is not None and not is_gzip(head):
                pipe = Pipe(file, head, _name(path), encoding)
                head = pipe.head
                stream = pipe if streams(pipe.start) else None
            stream = stream or TextFile(_seekable(file, head, stack), _name(path), encoding)
        yield stream


@contextmanager
def open_bytes(path: str) -> Iterator[IO[bytes]]:
    """Open a file, or `-` for standard input, as seekable bytes, out of any gzip."""
    with ExitStack() as stack:
        with _explaining(path):
            file, head = _open(path, stack)
            content = decompressed(_seekable(file, head, stack))
        yield content


def _open(path: str, stack: ExitStack) -> tuple[io.BufferedReader, bytes | None]:
    """The file, and if it is a pipe, the first bytes to arrive."""
    if path == STANDARD_INPUT:
        file = cast(io.BufferedReader, sys.stdin.buffer)
    else:
        file = stack.enter_context(open(path, "rb"))  # noqa: SIM115
    return file, None if _can_rewind(file) else file.read1(CHUNK_BYTES)


def _can_rewind(file: IO[bytes]) -> bool:
    """On Windows a pipe claims to be seekable, so only a file on a disk is believed."""
    try:
        return stat.S_ISREG(os.fstat(file.fileno()).st_mode) and file.tell() == 0
    except OSError:  # it has no descriptor
        return False


def _seekable(file: IO[bytes], head: bytes | None, stack: ExitStack) -> IO[bytes]:
    """The file itself, or a temporary copy of a pipe from which `head` has been read."""
    if head is None:
        return file
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    copy.write(head)
    shutil.copyfileobj(file, copy)
    return copy


def _name(path: str) -> str:
    return "standard input" if path == STANDARD_INPUT else path


@contextmanager
def _explaining(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"cannot read it: {error.strerror}."
        raise WsdmetaError(cause, "Check that the path names a file.", _name(path)) from error


@contextmanager
def binary_output(path: Path) -> Iterator[IO[bytes]]:
    """A file that replaces `path` if the block succeeds, compressed if the name ends in .gz."""
    with atomic_file(path) as scratch, scratch.open("wb") as file:
        if path.suffix.lower() != ".gz":
            yield file
            return
        # With no name or time in it, the same results give the same bytes.
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
            yield cast(IO[bytes], packed)


@contextmanager
def text_output(path: Path | None) -> Iterator[IO[str]]:
    """As `binary_output`, for UTF-8 text. Without a path, it is standard output."""
    if path is None:
        yield safe_for_terminal(sys.stdout)
        sys.stdout.flush()
        return
    with (
        binary_output(path) as raw,
        io.TextIOWrapper(raw, "utf-8", "backslashreplace", newline="") as file,
    ):
        yield safe_for_terminal(file)
