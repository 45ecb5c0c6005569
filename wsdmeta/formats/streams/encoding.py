"""Which encoding a file has: the one that the user names, or else the one that chardet finds."""

import codecs
from typing import IO

from wsdmeta.errors import WsdmetaError, quoted, warn

SEARCHED_BYTES = 64 << 20
CHECKED_BYTES = 1 << 20
BLOCK_BYTES = 2048
ASCII = b"Any text.\n"


def named_encoding(name: str) -> str:
    """Python's name for an encoding that the user gave."""
    try:
        "".encode(name)  # which refuses codecs that are not for text, such as base64
        return codecs.lookup(name).name
    except (LookupError, ValueError) as error:
        remedy = "Use a name such as utf-8, utf-16, cp1252 or cp1251."
        raise WsdmetaError(f"there is no encoding {quoted(name)}.", remedy) from error


def is_utf8_despite(encoding: str, file: IO[bytes]) -> bool:
    """Whether a seekable file is valid UTF-8, which the encoding that was named would garble.

    One option serves the corpus and the examples, so it may have been meant for another file.
    """
    decoder = codecs.getincrementaldecoder("utf-8")()
    keeps_ascii = ASCII.decode(encoding, "replace") == ASCII.decode()
    differs = not keeps_ascii
    file.seek(0)
    while file.tell() < SEARCHED_BYTES and (block := file.read(CHECKED_BYTES)):
        try:
            decoder.decode(block)
        except UnicodeDecodeError:
            return False
        if not keeps_ascii and b"\0" in block:  # as in UTF-16
            return False
        differs |= not block.isascii()
    unfinished_character, _ = decoder.getstate()
    ends_badly = bool(unfinished_character) and not file.read(1)
    return differs and not ends_badly


def detect_encoding(file: IO[bytes], name: str) -> str:
    """The encoding of a seekable file. A guess at any but UTF-8 is named in a warning."""
    start = _start_beyond_ascii(file)
    if not start:
        return "utf-8"
    import chardet  # only now, so that a file of ASCII does not wait for it

    guesses = chardet.detect_all(
        start + file.read(1),  # which shows that the last character may be cut
        max_bytes=len(start),
        encoding_era=chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME,
        ignore_threshold=True,
        prefer_superset=True,
        compat_names=False,
    )
    best = max(guesses, key=lambda guess: _weighed(guess["encoding"], guess["confidence"]))
    if best["encoding"] is None:
        remedy = "Give it its proper extension, or save it as plain text."
        raise WsdmetaError("this is not a text file.", remedy, name)
    if not best["encoding"].startswith("utf-8") and best["mime_type"] == "text/plain":
        warn(f"{name}: not UTF-8, so read as {best['encoding']}. --encoding overrides that.")
    return best["encoding"]


def _weighed(encoding: str | None, confidence: float) -> float:
    """With a few accents to go by, many code pages are about as likely, and one is commonest."""
    return 2.5 * confidence + 0.01 if encoding == "cp1252" else confidence


def _start_beyond_ascii(file: IO[bytes]) -> bytes:
    """The file until just after it stops being ASCII, so a bad byte further on spoils one row."""
    file.seek(0)
    blocks: list[bytes] = []
    while file.tell() < SEARCHED_BYTES and (block := file.read(BLOCK_BYTES)):
        blocks.append(block)
        if not block.isascii() or b"\0" in blocks[0][:4] or b"\x1b$" in block:  # UTF-16, ISO 2022
            return b"".join(blocks) + file.read(BLOCK_BYTES)
    return b""
