"""The start of most commands: open a model, and teach it the examples."""

from collections.abc import Iterable
from typing import Any

import wsdmeta
from wsdmeta_cli.progress import Report


def taught(
    examples: Iterable[str] | None,
    model: str,
    language: str,
    threads: int | None,
    encoding: str | None,
    text_column: str | None,
    report: Report,
    **options: Any,
) -> "wsdmeta.Disambiguator":
    """`options` are further arguments of `Disambiguator.load`."""
    wsd = wsdmeta.Disambiguator.load(
        model, language=language, threads=threads, report=report, **options
    )
    for path in examples or ():
        wsd.teach_file(path, encoding=encoding, text_column=text_column)
    return wsd
