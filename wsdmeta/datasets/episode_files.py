"""Episodes on disk: JSONL, a header line and then one episode a line."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from wsdmeta.errors import WsdmetaError, where
from wsdmeta.example import Episode, Example
from wsdmeta.spec.manifest import check_version
from wsdmeta.system.files import atomic_file

FORMAT = "wsdmeta-episodes"
FORMAT_VERSION = 1
REMEDY = "Name a file that `wsdmeta episodes` wrote, or write it again."


def write_episodes(path: Path, episodes: Iterable[Episode], origin: Mapping[str, object]) -> None:
    header = {"format": FORMAT, "format_version": FORMAT_VERSION, **origin}
    with atomic_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        print(json.dumps(header), file=file)
        for episode in episodes:
            record = {
                "name": episode.name,
                "support": [_row(example) for example in episode.support],
                "query": [_row(example) for example in episode.query],
            }
            print(json.dumps(record), file=file)


def _row(example: Example) -> dict[str, object]:
    start, end = example.span or (0, len(example.text))
    return {"text": example.text, "start": start, "end": end, "sense": example.label}


def is_episodes_file(path: Path) -> bool:
    try:
        if not path.is_file():
            return False  # looking into a pipe would use it up
        with path.open("rb") as file:
            return bool(json.loads(file.readline(10_000))["format"] == FORMAT)
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return False


def read_episodes(path: Path) -> list[Episode]:
    episodes = []
    number = 1
    try:
        with path.open("rb") as file:
            header = json.loads(file.readline())
            if header["format"] != FORMAT:
                raise ValueError(FORMAT)
            check_version(header, FORMAT_VERSION, path)
            for line in file:
                number += 1
                if line.strip():
                    episodes.append(_episode(json.loads(line)))
    except OSError as error:
        raise WsdmetaError(f"cannot read it: {error.strerror}.", REMEDY, path) from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        what = "a whole episode" if number > 1 else "the header of an episodes file"
        raise WsdmetaError(f"this is not {what}.", REMEDY, where(path, number)) from error
    if not episodes:
        raise WsdmetaError("this file has no episodes.", "Use a smaller support size.", path)
    return episodes


def _episode(record: dict[str, Any]) -> Episode:
    support, query = (tuple(map(_example, record[side])) for side in ("support", "query"))
    if not query or not {x.label for x in query} <= {x.label for x in support}:
        raise ValueError("the query must be answerable from the support")
    return Episode(str(record["name"]), support, query)


def _example(row: dict[str, Any]) -> Example:
    text = row["text"]
    start = row["start"]
    end = row["end"]
    if not isinstance(text, str) or not text[start:end] or not 0 <= start < end <= len(text):
        raise ValueError("the span must lie in the text")
    return Example(text, (start, end), str(row["sense"]))
