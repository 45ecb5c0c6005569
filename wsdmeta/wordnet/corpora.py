"""Where WordNet and SemCor are: wherever NLTK looks, or else downloaded once."""

import os
from pathlib import Path

from wsdmeta.datasets.locations import data_folder
from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.progress import Report
from wsdmeta.system.extras import require

CORPORA = ("wordnet", "semcor")
OFFLINE_REMEDY = (
    "Check the network, or set NLTK_DATA to a folder with corpora/wordnet.zip and semcor.zip."
)


def own_folder() -> Path:
    """Where a download goes."""
    return data_folder(None) / "nltk_data"


def locate_corpora(report: Report) -> list[Path]:
    """Return the folder or zip of each of `CORPORA`, downloading any that is missing."""
    require("wordnet", "WordNet")
    if missing := [name for name in CORPORA if not _locate(name)]:
        from wsdmeta.datasets.fetch import fetch

        warn(
            f"NLTK's {' and '.join(missing)} data is not here, and is being downloaded once into "
            f"{own_folder()}. To use a copy that you have, set NLTK_DATA."
        )
        try:
            fetch(missing, report=report)
        except WsdmetaError as error:
            raise WsdmetaError(error.cause, OFFLINE_REMEDY, error.place) from error
    return list(filter(None, map(_locate, CORPORA)))


def _locate(name: str) -> Path | None:
    """NLTK is slow to import, so it is asked only if its own variable does not settle it."""
    given = [folder for folder in os.environ.get("NLTK_DATA", "").split(os.pathsep) if folder]
    if path := _first_in([*given, str(own_folder())], name):
        return path
    import nltk

    return _first_in(nltk.data.path, name)


def _first_in(folders: list[str], name: str) -> Path | None:
    places = (Path(folder).expanduser() / "corpora" for folder in folders)
    paths = (place / file for place in places for file in (name, f"{name}.zip"))
    return next((path for path in paths if os.path.exists(path)), None)
