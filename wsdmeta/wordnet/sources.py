"""Where WordNet and SemCor are: wherever NLTK looks, or else downloaded once."""

import os
import warnings
from pathlib import Path

from wsdmeta.datasets.locations import data_folder
from wsdmeta.errors import WsdmetaError, WsdmetaWarning
from wsdmeta.progress import Report
from wsdmeta.system.extras import require

CORPORA = ("wordnet", "semcor")


def own_folder() -> Path:
    return data_folder(None) / "nltk_data"


def locate_corpora(report: Report) -> list[Path]:
    """In the order of `CORPORA`; each is a folder or a zip."""
    require("wordnet", "WordNet")
    if missing := [name for name in CORPORA if not _found(name)]:
        from wsdmeta.datasets.fetch import fetch

        message = (
            f"NLTK's {' and '.join(missing)} data is not here, and is being downloaded once into "
            f"{own_folder()}. To use a copy that you have, set NLTK_DATA."
        )
        warnings.warn(message, WsdmetaWarning, stacklevel=1)
        try:
            fetch(missing, report=report)
        except WsdmetaError as error:
            remedy = "Check the network, or set NLTK_DATA to a folder with corpora/wordnet.zip "
            raise WsdmetaError(error.cause, f"{remedy}and semcor.zip.", error.place) from error
    return [path for name in CORPORA if (path := _found(name))]


def _found(name: str) -> Path | None:
    """NLTK is slow to import, so it is asked only if its own variable does not settle it."""
    given = [folder for folder in os.environ.get("NLTK_DATA", "").split(os.pathsep) if folder]
    if path := _among([*given, str(own_folder())], name):
        return path
    import nltk

    return _among(nltk.data.path, name)


def _among(folders: list[str], name: str) -> Path | None:
    places = (Path(folder).expanduser() / "corpora" for folder in folders)
    paths = (place / file for place in places for file in (name, f"{name}.zip"))
    return next((path for path in paths if os.path.exists(path)), None)
