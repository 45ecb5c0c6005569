"""Where corpora are on disk."""

from pathlib import Path

from wsdmeta.errors import WsdmetaError
from wsdmeta.system.files import cache_folder


def data_folder(data: Path | None) -> Path:
    return data if data is not None else cache_folder() / "data"


def locate(data: Path | None, corpus: str, *candidates: str) -> Path:
    """The first of a corpus's possible paths that exists under the data folder."""
    root = data_folder(data)
    for candidate in candidates:
        if (root / candidate).exists():
            return root / candidate
    raise WsdmetaError(
        f"there is no {candidates[0]} here.",
        f"Run `wsdmeta data fetch {corpus}`, or give --data a folder that has it.",
        root,
    )


def locate_nltk(data: Path | None, corpus: str) -> Path:
    """NLTK keeps a corpus either zipped or unpacked."""
    return locate(data, corpus, f"nltk_data/corpora/{corpus}", f"nltk_data/corpora/{corpus}.zip")
