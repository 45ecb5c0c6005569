"""Which encoding a file has: the one that the user names, or else the one that chardet finds."""

import codecs
from typing import IO

from wsdmeta.errors import WsdmetaError, quoted, warn

# The encodings that chardet may choose from, and what messages call them.
USUAL = {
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
OTHER_SCRIPTS = {
    "cp1251": "Windows-1251",
    "gb18030": "GB 18030",
    "cp932": "Shift JIS",
}
BYTES_FOR_OTHER_SCRIPTS = 16
"""With fewer bytes beyond ASCII to go by, chardet takes "città è più" for Russian."""
BLOCK_BYTES = 2048
SEARCHED_BYTES = 64 << 20
CHECKED_BYTES = 1 << 20
ASCII = b"Any text.\n"
SAMPLE_BYTES = 2 * BLOCK_BYTES
"""chardet rules out UTF-8 for one damaged byte, so it is shown only a little of a file."""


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
    """The encoding of a seekable file. Any but UTF-8 is named in a warning."""
    sample = _sample(file)
    if not sample:
        return "utf-8"
    import chardet  # only now, so that a file of ASCII does not wait for it

    enough = sum(byte > 127 for byte in sample) >= BYTES_FOR_OTHER_SCRIPTS
    candidates = USUAL | OTHER_SCRIPTS if enough else USUAL
    encoding = chardet.detect(
        sample, max_bytes=SAMPLE_BYTES, include_encodings=candidates, compat_names=False
    )["encoding"]
    if encoding is None:
        remedy = "Give it its proper extension, or save it as plain text."
        raise WsdmetaError("this is not a text file.", remedy, name)
    if candidates[encoding] != "UTF-8":
        warn(f"{name}: not UTF-8, so read as {candidates[encoding]}. --encoding overrides that.")
    return "utf-8" if encoding == "ascii" else encoding


def _sample(file: IO[bytes]) -> bytes:
    """The file from where it stops being plain ASCII, which says nothing about its encoding."""
    file.seek(0)
    while file.tell() < SEARCHED_BYTES and (block := file.read(BLOCK_BYTES)):
        if not block.isascii() or b"\0" in block:
            return block + file.read(SAMPLE_BYTES)
    return b""
