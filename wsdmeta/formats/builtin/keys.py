"""The key files of Raganato et al. (2017): on each line an instance's id, then its sense keys."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO

from wsdmeta.errors import WsdmetaError, quoted, where
from wsdmeta.formats.format import Format, OnlyFrom, Writing
from wsdmeta.formats.opening import open_source
from wsdmeta.formats.results import Result


def read_keys(path: str) -> dict[str, set[str]]:
    """Each instance's sense keys. As in the official scorer, the lines of one id add up."""
    keys: dict[str, set[str]] = {}
    with open_source(path, None) as source:
        for number, line in source.lines():
            if not line.strip():
                continue
            instance, *senses = line.split()
            if not senses or instance.startswith(("<", "{")):  # XML or JSON, given by mistake
                raise WsdmetaError(
                    f"{quoted(line.strip())} is not a line of a key file.",
                    "Each line must be an instance's id, and then one or more sense keys.",
                    where(source.name, number),
                )
            keys.setdefault(instance, set()).update(senses)
    return keys


def write(file: IO[str], results: Iterable[Result], how: Writing) -> None:
    """An instance with no answer gets no line, as the scorer expects."""
    for result in results:
        senses = {(found.start, found.end): found.sense for found in result.predictions}
        for token in result.row.instances or ():
            if token.span in senses:
                key = "_".join(senses[token.span].split())
                file.write(f"{token.id} {key}\n")


def _is_named_like_gold_keys(path: Path, input_format: str) -> bool:
    return input_format == "xml" and path.name.endswith(".key.txt")


FORMAT = Format(
    name="key",
    extensions=(".key",),
    write=write,
    in_folders=False,
    claims_output=_is_named_like_gold_keys,
    spans_only=True,
    only_from=OnlyFrom("xml", "only a .data.xml file has the ids that a key file needs."),
)
