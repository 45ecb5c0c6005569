"""Which encoding a file has: the one that the user names, or else the one that chardet finds."""

import codecs
import re
import warnings
from collections import Counter
from itertools import islice
from typing import IO

from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted

# The encodings that chardet may choose from, and what messages call them. Given other code pages,
# it misreads short Western files: "Voilà" as Windows-1251, and "café's" as Shift JIS.
CANDIDATES = {
    "ascii": "UTF-8",
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
    "utf-32": "UTF-32",
    "utf-32-le": "UTF-32LE",
    "utf-32-be": "UTF-32BE",
    "cp1252": "Windows-1252",
}
BYTE_ORDER_MARK = re.compile(rb"\xef\xbb\xbf|\xff\xfe(\x00\x00)?|(\x00\x00)?\xfe\xff")
# Where a file that is not text may say so, as in "%PDF-1.7".
SIGNATURE_BYTES = 8
UNPRINTABLE = bytes([*range(32), *range(127, 256)])
HEAD_BYTES = 4096
# Even a short text may have this many zero bytes, and any text may have one in a hundred.
STRAY_ZEROS = 2
BLOCK_BYTES = 1 << 20
# How far a file is searched for bytes beyond ASCII.
MAX_BLOCKS = 64
# How many runs of such bytes are compared, to find a typical one.
MAX_RUNS = 1000
NON_ASCII_RUN = re.compile(rb"[\x80-\xff]+")


def named_encoding(name: str) -> str:
    """Python's name for an encoding that the user gave."""
    try:
        "".encode(name)  # which refuses codecs that are not for text, such as base64
        return codecs.lookup(name).name
    except (LookupError, ValueError) as error:
        remedy = "Use a name such as utf-8, utf-16, cp1252 or cp1251."
        raise WsdmetaError(f"there is no encoding {quoted(name)}.", remedy) from error


def detect_encoding(file: IO[bytes], name: str) -> str:
    """The encoding of a seekable file. Any but UTF-8 is named in a warning."""
    sample = _sample(file)
    if not sample:
        return "utf-8"
    import chardet  # only now, so that a file of ASCII does not wait for it

    encoding = chardet.detect(sample, include_encodings=CANDIDATES, compat_names=False)["encoding"]
    if encoding is None:
        remedy = "Give it its proper extension, or save it as plain text."
        raise WsdmetaError("this is not a text file.", remedy, name)
    if CANDIDATES[encoding] != "UTF-8":
        message = f"not UTF-8, so read as {CANDIDATES[encoding]}. --encoding overrides that."
        warnings.warn(f"{name}: {message}", WsdmetaWarning, stacklevel=1)
    return "utf-8" if encoding == "ascii" else encoding


def _sample(file: IO[bytes]) -> bytes:
    """The bytes to show chardet, which are none if the file is all ASCII.

    chardet rules out an encoding for a single bad byte. So that a damaged line spoils only its own
    row, it is shown a small, typical part of the file.
    """
    file.seek(0)
    head = file.read(HEAD_BYTES)
    if mark := BYTE_ORDER_MARK.match(head):
        return mark[0]
    if head.count(0) > STRAY_ZEROS + len(head) / 100:
        # What matters is where the zeros fall, among characters of up to four bytes.
        return head[: len(head) - len(head) % 4]
    signature = head[:SIGNATURE_BYTES].translate(None, delete=UNPRINTABLE)
    file.seek(0)
    for _ in range(MAX_BLOCKS):
        block = file.read(BLOCK_BYTES) + file.readline(BLOCK_BYTES)
        if not block.isascii():
            # The spaces keep the run from passing for a byte order mark or a character cut short.
            return signature + b" " + _typical_run(block) + b" "
    return b""


def _typical_run(block: bytes) -> bytes:
    """The run of non-ASCII bytes that, with its repeats, takes up the most room."""
    counts = Counter(run[0] for run in islice(NON_ASCII_RUN.finditer(block), MAX_RUNS))
    return max(counts, key=lambda run: counts[run] * len(run))
