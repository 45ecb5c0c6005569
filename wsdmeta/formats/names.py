"""What the formats are called, and their extensions."""

from collections.abc import Collection
from pathlib import Path

from wsdmeta.errors import WsdmetaError, quoted

EXTENSIONS = {
    ".txt": "text",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "xlsx",
    ".conllu": "conllu",
    ".ann": "brat",
    ".parquet": "parquet",
}
# These are not looked for in a folder.
XML, KEYS = ".xml", ".key"
UNREAD = (".xls", ".xlsm", ".ods", ".zip", ".docx", ".pdf", ".bz2", ".xz")
BOTH = tuple(dict.fromkeys(EXTENSIONS.values()))
READ, WRITTEN = (*BOTH, "xml"), (*BOTH, "doccano", "prodigy", "labelstudio", "key")
DELIMITERS = {"csv": ",", "tsv": "\t"}


def extension(path: str | Path) -> str:
    """In lower case, and under any .gz."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def checked(name: str, known: Collection[str]) -> str:
    if (plain := name.lower().replace("-", "")) not in known:
        raise WsdmetaError(f"there is no format {quoted(name)}.", f"Use {', '.join(known)}.")
    return plain
