"""Look up formats by name or by extension."""

from collections.abc import Sequence
from pathlib import Path
from typing import IO

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.formats import builtin
from wsdmeta.formats.format import Format
from wsdmeta.formats.opening import extension
from wsdmeta.formats.xml_parsing import root_element


def readable() -> list[Format]:
    return [format for format in builtin.FORMATS if format.read]


def writable() -> list[Format]:
    return [format for format in builtin.FORMATS if format.write]


def by_name(name: str, formats: Sequence[Format]) -> Format:
    """The format of this name, whatever its case and hyphens."""
    for format in formats:
        if format.name.replace("-", "") == name.lower().replace("-", ""):
            return format
    names = ", ".join(format.name for format in formats)
    raise WsdmetaError(f"there is no format {quoted(name)}.", f"Use {names}.")


def by_extension(path: str | Path, formats: Sequence[Format]) -> Format | None:
    ending = extension(path)
    return next((format for format in formats if ending in format.extensions), None)


def by_xml_root(file: IO[bytes]) -> Format | None:
    root = root_element(file)
    return next((format for format in readable() if root in format.xml_roots), None)


def usual_extensions(formats: Sequence[Format]) -> list[str]:
    """The extensions that folders are searched for, and that messages suggest."""
    return [ending for format in formats if format.in_folders for ending in format.extensions]
