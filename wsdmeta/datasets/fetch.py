"""Get the public corpora from their homes, and verify them."""

import hashlib
import shutil
import tomllib
import warnings
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import wsdmeta_corpora
from wsdmeta.datasets.locations import data_folder
from wsdmeta.errors import WsdmetaError, WsdmetaWarning, quoted
from wsdmeta.progress import Report, silent
from wsdmeta.system.download import MOST_BYTES, download
from wsdmeta.system.files import AnyPath, atomic_folder, optional_path, writing

FOR_TRAINING = ("semcor-noad", "semcor", "wordnet")
Tree = Path | zipfile.Path


@dataclass(frozen=True)
class Origin:
    """An entry of sources.toml."""

    name: str
    url: str
    folder: str
    licence: str
    take: dict[str, str] = field(default_factory=lambda: {".": "."})
    exact: bool = True
    listed_only: bool = False

    @property
    def checksums(self) -> dict[str, str]:
        """The SHA-256 of each file, by its path in the corpus's folder."""
        path = wsdmeta_corpora.FOLDER / "checksums" / f"{self.name}.sha256"
        lines = (line.split(maxsplit=1) for line in path.read_text("utf-8").splitlines())
        return {name: digest for digest, name in lines}


@dataclass(frozen=True)
class Fetched:
    """A corpus on disk. It has `files` files, of which `verified` match a checksum of ours."""

    name: str
    path: Path
    licence: str
    downloaded: bool
    files: int
    verified: int


def origins() -> dict[str, Origin]:
    entries = tomllib.loads((wsdmeta_corpora.FOLDER / "sources.toml").read_text("utf-8"))
    return {name: Origin(name, **entry) for name, entry in entries.items()}


def fetch(
    names: Iterable[str] = (),
    *,
    data: AnyPath | None = None,
    mirror: str | None = None,
    force: bool = False,
    report: Report = silent,
) -> list[Fetched]:
    """Put corpora in `data`, or else the cache. One that is there already is only verified.

    Args:
        names: "all", or some corpora; by default those that training uses.
        mirror: fetch each https://HOST/PATH from MIRROR/HOST/PATH.
        force: replace a corpus whose files have changed.
    """
    known = origins()
    wanted = [names] if isinstance(names, str) else list(names)
    for name in wanted:
        if name not in known and name != "all":
            remedy = f"Use {', '.join(known)} or all."
            raise WsdmetaError(f"there is no corpus {quoted(name)}.", remedy)
    if mirror and not mirror.startswith(("http://", "https://")):
        raise WsdmetaError(f"{quoted(mirror)} is not a web address.", "Start it with https://.")
    root = data_folder(optional_path(data))
    chosen = known if "all" in wanted else dict.fromkeys(wanted or FOR_TRAINING)
    return [_fetch(known[name], root, mirror, force, report) for name in chosen]


def _fetch(origin: Origin, root: Path, mirror: str | None, force: bool, report: Report) -> Fetched:
    folder = root / origin.folder
    zipped = folder.with_suffix(".zip")  # as NLTK keeps a corpus
    present = folder if folder.exists() else zipped
    if present.exists():
        try:
            remedy = "Add --force to replace the corpus."
            counts = _verify(origin, present, str(present), remedy, strict=force)
            return Fetched(origin.name, present, origin.licence, False, *counts)
        except WsdmetaError:
            if not force:
                raise
    url = origin.url
    if mirror:
        url = f"{mirror.rstrip('/')}/{url.removeprefix('https://')}"
    archive = root / f".{origin.name}.{hashlib.sha256(url.encode()).hexdigest()[:8]}.part"
    with writing(root):
        root.mkdir(parents=True, exist_ok=True)
    by_hand = "Use --mirror, or get it by hand and give --data its folder."
    download(url, archive, zipfile.is_zipfile, by_hand, f"Downloading {origin.name}", report)
    try:
        with atomic_folder(folder, replace=True) as scratch:
            _unpack(origin, archive, scratch, url)
            counts = _verify(origin, scratch, url, "Nothing was kept. Try again, or use --mirror.")
    finally:
        archive.unlink(missing_ok=True)
    return Fetched(origin.name, folder, origin.licence, True, *counts)


def _unpack(origin: Origin, path: Path, folder: Path, url: str) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            placed = {}
            listed = origin.checksums
            for member in archive.infolist():
                place = _place(origin, member.filename)
                if origin.listed_only and str(place) not in listed:
                    continue
                if place and not member.is_dir():
                    placed[place] = member
            if sum(member.file_size for member in placed.values()) > MOST_BYTES:
                raise zipfile.BadZipFile(f"it unpacks to more than {MOST_BYTES >> 30} GB")
            for place, member in placed.items():
                (folder / place).parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, (folder / place).open("wb") as target:
                    shutil.copyfileobj(source, target)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise WsdmetaError(f"the archive is damaged: {error}.", "Run this again.", url) from error


def _place(origin: Origin, member: str) -> PurePosixPath | None:
    """Where a member of the archive belongs, if anywhere."""
    parts = PurePosixPath(member).parts[1:]
    if not parts or any(part == ".." or "\\" in part or ":" in part for part in parts):
        return None
    inner = PurePosixPath(*parts)
    for source, destination in origin.take.items():
        if inner.is_relative_to(source):
            return destination / inner.relative_to(source)
    return None


def _verify(
    origin: Origin, path: Path, place: str, remedy: str, *, strict: bool = False
) -> tuple[int, int]:
    """How many files there are, and how many of them match their checksums."""
    expected = origin.checksums
    try:
        tree: Tree = path if path.is_dir() else zipfile.Path(path, f"{path.stem}/")
        if missing := [name for name in expected if not (tree / name).is_file()]:
            raise WsdmetaError(f"{_subject(missing)} missing.", remedy, place)
        digests = {
            name: hashlib.sha256((tree / name).read_bytes()).hexdigest() for name in expected
        }
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise WsdmetaError("this zip file is damaged.", remedy, place) from error
    if changed := [name for name in expected if digests[name] != expected[name]]:
        cause = f"{_subject(changed)} not as pinned: the checksum differs."
        if origin.exact or strict:
            raise WsdmetaError(cause, remedy, place)
        warnings.warn(
            f"{place}: {cause} Figures may differ from ours.", WsdmetaWarning, stacklevel=1
        )
    return _count(tree), len(expected) - len(changed)


def _subject(names: list[str]) -> str:
    """The start of a sentence about these files."""
    return f"{names[0]} is" if len(names) == 1 else f"{names[0]} and {len(names) - 1:,} more are"


def _count(tree: Tree) -> int:
    return sum(map(_count, tree.iterdir())) if tree.is_dir() else 1
