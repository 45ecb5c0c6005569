"""Atomic writes, checksums and the cache folder."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wsdmeta.errors import WsdmetaError

AnyPath = str | os.PathLike[str]
MOST_LINKS = 40  # in a chain of symbolic links
STANDARD_INPUT = "-"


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


def _descriptor_of(path: Path) -> int | None:
    """The number of the open file that a name such as /dev/stdout or /dev/fd/3 stands for."""
    for _ in range(MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not os.path.islink(path):
            break
        path = path.parent / path.readlink()
    return None


def is_stream(path: Path) -> bool:
    """Whether it is a device, a pipe or an open file, which is written to and never replaced."""
    is_special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return is_special or _descriptor_of(path) is not None


def _refuse_folder(path: Path) -> None:
    if os.path.isdir(path):
        raise WsdmetaError("this is a folder.", "Name a file to write.", path)


def require_writable(path: Path) -> None:
    """Raise now what `atomic_file` would raise later, and leave nothing behind."""
    _refuse_folder(path)
    if is_stream(path):
        return
    with writing(path):
        with suppress(FileNotFoundError):
            path.stat()  # which finds a name that is too long, or a file in a folder's place
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        trial = _scratch_beside(folder / path.name)
        trial.touch()
        trial.unlink()


@contextmanager
def _appended_to(descriptor: int) -> Iterator[Path]:
    """Opening its name anew would empty a file that the shell has opened with >>."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "output")
        scratch.touch()
        yield scratch
        with scratch.open("rb") as source, open(descriptor, "wb", closefd=False) as file:
            shutil.copyfileobj(source, file)


@contextmanager
def atomic_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    _refuse_folder(path)
    descriptor = _descriptor_of(path)
    if descriptor is not None and path.is_file():
        with writing(path), _appended_to(descriptor) as scratch:
            yield scratch
        return
    if is_stream(path):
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


def identity(path: str | Path) -> tuple[int, int] | str:
    """What is the same for every name of a file."""
    status = os.stat(path)
    # Some of Windows' network drives give every file the number 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def optional_path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)
