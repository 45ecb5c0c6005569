"""Atomic writes, checksums and the cache folder."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wsdmeta.errors import WsdmetaError

AnyPath = str | os.PathLike[str]


def cache_folder() -> Path:
    """`$WSDMETA_CACHE`, or else the platform's usual place."""
    if chosen := os.environ.get("WSDMETA_CACHE"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("wsdmeta", appauthor=False)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _scratch_beside(path: Path) -> Path:
    return path.with_name(f".{path.name[:100]}.{os.urandom(4).hex()}.part")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into an error that names the place."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WsdmetaError(
            f"cannot write here: {error.strerror or error}.",
            "Choose a place that you may write to and that has room.",
            path,
        ) from error


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    if path.is_dir():
        raise WsdmetaError("this is a folder.", "Name a file to write.", path)
    if path.exists() and not path.is_file():
        # A device or a pipe has no half-written state, and a rename would replace it.
        with writing(path):
            yield path
        return
    final = path.resolve()
    scratch = _scratch_beside(final)
    with writing(path):
        final.parent.mkdir(parents=True, exist_ok=True)
        try:
            scratch.touch()
            if final.exists():
                shutil.copymode(final, scratch)
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            scratch.replace(final)
        finally:
            scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic_file(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


@contextmanager
def atomic_folder(path: Path, *, replace: bool = False) -> Iterator[Path]:
    """Yield a scratch folder that becomes `path` only if the block succeeds."""
    if not replace:
        require_vacant(path)
    final = path.resolve()
    scratch = _scratch_beside(final)
    old = _scratch_beside(final)
    with writing(path):
        scratch.mkdir(parents=True)
        try:
            yield scratch
            if final.exists():
                final.rename(old)
            scratch.rename(final)
            shutil.rmtree(old, ignore_errors=True)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def require_vacant(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise WsdmetaError("this already exists.", "Name a new folder, or remove this one.", path)
