"""The files that a user's paths stand for, and what was passed over on the way."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from wsdmeta.errors import WsdmetaError
from wsdmeta.formats import catalog
from wsdmeta.formats.prose.parsing import CHUNK_BYTES
from wsdmeta.formats.streams.opening import extension, open_bytes
from wsdmeta.system.files import STANDARD_INPUT, identity

# Hidden files, and the lock files of Microsoft Office.
IGNORED_PREFIXES = (".", "~$")
MOST_NAMED = 3


@dataclass
class Listing:
    """The files to read, each once and in order, and the rest by why they are skipped.

    Attributes:
        documents: those of a format that is not read by line.
        others: files of no format that we read.
        closed: folders that could not be listed.
        links: links to folders, which could lead anywhere.
        repeats: further names of a file that is among `files`.
        own: examples, outputs and the like, in a folder that has other files too.
    """

    files: list[str] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    repeats: list[str] = field(default_factory=list)
    own: list[str] = field(default_factory=list)

    def notice(self) -> str:
        """One message about all that is skipped, or "" if nothing is."""
        kinds = (
            (self.documents, "file", "that cannot be read by line"),
            (self.others, "file", "of another kind"),
            (self.closed, "folder", "that cannot be read"),
            (self.links, "link", "to a folder"),
            (self.repeats, "file", "reached twice"),
            (self.own, "file", "of examples, metadata or results"),
        )
        parts = [
            f"{len(paths):,} {noun if len(paths) == 1 else noun + 's'} {why} ({_some(paths)})"
            for paths, noun, why in kinds
            if paths
        ]
        return f"skipped {'; '.join(parts)}." if parts else ""


def _some(paths: Sequence[str]) -> str:
    """A few paths by name, or many by their commonest extensions."""
    if len(paths) <= MOST_NAMED:
        return ", ".join(paths)
    endings = Counter(filter(None, map(extension, paths))).most_common(2 * MOST_NAMED)
    counts = ", ".join(f"{count:,} {ending}" for ending, count in endings)
    return f"{counts}, such as {paths[0]}" if counts else f"such as {paths[0]}"


def list_files(paths: Sequence[str], is_own: Callable[[str], bool], *, documents: bool) -> Listing:
    """Search each folder, for `documents` too if they are wanted. A file stands for itself."""
    listing = Listing()
    seen = set()
    for path in paths:
        is_folder = path != STANDARD_INPUT and os.path.isdir(path)
        files = _search(path, documents, listing) if is_folder else [path]
        own = dict.fromkeys(filter(is_own, files) if len(files) > 1 else ())
        if len(own) < len(files):  # a folder of nothing else is meant to be read
            listing.own += own
            files = [file for file in files if file not in own]
        for file in files:
            if file != STANDARD_INPUT and os.path.isfile(file):
                if identity(file) in seen:
                    listing.repeats.append(file)
                    continue
                seen.add(identity(file))
            listing.files.append(file)
    # A file that was also named is not skipped.
    for skipped in (listing.documents, listing.others, listing.own):
        skipped[:] = [f for f in skipped if not os.path.isfile(f) or identity(f) not in seen]
    return listing


def companions(files: Sequence[str], kind: str | None = None) -> Iterator[str]:
    """The files that are read along with these, such as brat's texts."""
    formats = catalog.INPUTS
    for file in files:
        format = catalog.by_name(kind, formats) if kind else catalog.by_extension(file, formats)
        if format and format.companions:
            yield from map(str, format.companions(Path(file)))


def _search(folder: str, documents: bool, listing: Listing) -> list[str]:
    formats = [format for format in catalog.INPUTS if documents or not format.is_document]
    extensions = catalog.usual_extensions(formats)
    files = []
    for file in map(str, sorted(_walk(folder, listing))):
        if not os.path.isfile(file):
            listing.others.append(file)
        elif extension(file) in extensions:
            files.append(file)
        elif _is_document(file):
            (files if documents else listing.documents).append(file)
        else:
            listing.others.append(file)
    if not files:
        remedy = f"Its files must end in one of {', '.join(extensions)}."
        if notice := listing.notice():
            remedy = f"We {notice}\n  {remedy}"
        raise WsdmetaError("this folder has nothing to read.", remedy, folder)
    read_with_others = set(companions(files))
    return [file for file in files if file not in read_with_others]


def _walk(folder: str, listing: Listing) -> Iterator[Path]:
    for parent, folders, files in os.walk(
        folder, onerror=lambda e: listing.closed.append(e.filename)
    ):
        folders[:] = sorted(name for name in folders if not name.startswith(IGNORED_PREFIXES))
        listing.links += filter(os.path.islink, (str(Path(parent, name)) for name in folders))
        yield from (Path(parent, name) for name in files if not name.startswith(IGNORED_PREFIXES))


def _is_document(file: str) -> bool:
    format = catalog.by_extension(file, catalog.INPUTS)
    if format and format.xml_roots:
        with suppress(WsdmetaError), open_bytes(file) as content:
            format = catalog.by_xml_root(content.read(CHUNK_BYTES))
    return format is not None and format.is_document
