"""The step that most commands share."""

from collections.abc import Iterable

import wsdmeta


def teach_files(
    wsd: "wsdmeta.Disambiguator",
    paths: Iterable[str] | None,
    encoding: str | None,
    text_column: str | None,
) -> None:
    for path in paths or ():
        wsd.teach_file(path, encoding=encoding, text_column=text_column)
