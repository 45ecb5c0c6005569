"""The steps that several commands share."""

from collections.abc import Iterable

from typer import Context

import wsdmeta
from wsdmeta_cli.options import by_role


def teach_files(
    wsd: "wsdmeta.Disambiguator",
    paths: Iterable[str] | None,
    encoding: str | None,
    sheet: list[str] | None,
    text_column: str | None,
    column: list[str] | None,
) -> None:
    """Saved lexicons go first, since the other files are read in their language."""
    columns = by_role(column)
    for path in sorted(paths or (), key=lambda path: not path.lower().endswith(".wsd")):
        wsd.teach_file(
            path, encoding=encoding, sheet=sheet, columns=columns, text_column=text_column
        )


def classifier_model(context: Context) -> str | None:
    """--model, if it was given. Its usual default is for word senses, and not `classify`'s."""
    source = context.get_parameter_source("model")
    return context.params["model"] if source and source.name != "DEFAULT" else None


def require_classify(second_column: str | None, label_column: str | None) -> None:
    if second_column or label_column:
        cause = "--second-column and --label-column are for whole texts."
        raise wsdmeta.WsdmetaError(cause, "Add --classify, or leave them out.")
