"""The answers of a run so far, kept beside its output so that an interrupted run can go on.

Resuming reads the input again and takes each answer from here, so it works for every format.
"""

import glob
import hashlib
import json
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from wsdmeta.errors import WsdmetaWarning
from wsdmeta.lexicon.lexicon import Target
from wsdmeta.prediction import Prediction
from wsdmeta.system.files import writing
from wsdmeta.tagging.tagger import Tagger

FORMAT, FORMAT_VERSION = "wsdmeta-journal", 1
Answers = Callable[[], list[Prediction]]


class Journal:
    """A header, then a line for each target: its checksum and its answer."""

    def __init__(self, path: Path | None, tagger: Tagger, resume: bool) -> None:
        self.path, self.replayed = path, 0
        self._file: IO[bytes] | None = None
        self._replaying = False
        self._text, self._checksum = "", hashlib.sha256()
        about = {"format": FORMAT, "format_version": FORMAT_VERSION}
        taught = tagger.checksum() if path else ""
        self._header = json.dumps(about | {"taught": taught}).encode() + b"\n"
        if path and resume and path.is_file():
            with writing(path):
                self._file = path.open("r+b")
                self._replaying = self._file.readline(1000) == self._header
            if not self._replaying:
                self.close()
                message = "the examples, model or thresholds have changed, so this starts afresh."
                warnings.warn(message, WsdmetaWarning, stacklevel=1)

    def start(
        self, targets: Sequence[Target], judge: Callable[[Sequence[Target]], Answers]
    ) -> Answers:
        """`judge` begins on those that have no answer here. Finish in the order of starting."""
        if not self.path:
            return judge(targets)
        keys, known = list(map(self._key, targets)), []
        with writing(self.path):
            for key in keys:
                if not self._replaying or not (earlier := self._replay(key)):
                    break
                known.append(earlier)
        self.replayed += len(known)
        rest = judge(targets[len(known) :])

        def finish() -> list[Prediction]:
            if fresh := rest():
                pairs = zip(keys[len(known) :], fresh, strict=True)
                self._append("".join(json.dumps([key, p.as_dict()]) + "\n" for key, p in pairs))
            return known + fresh

        return finish

    def _key(self, target: Target) -> str:
        if target.text is not self._text:  # a long text may have thousands of targets
            self._text = target.text
            self._checksum = hashlib.sha256(target.text.encode(errors="surrogatepass"))
        checksum = self._checksum.copy()
        checksum.update(ascii((target.word, target.span)).encode() + (target.pos or "").encode())
        return checksum.hexdigest()[:16]

    def _replay(self, key: str) -> Prediction | None:
        """From the first line that is cut short or is of another target, all is forgotten."""
        assert self._file
        start, line = self._file.tell(), self._file.readline()
        with suppress(ValueError, TypeError):
            found, answer = json.loads(line)
            if found == key and line.endswith(b"\n"):
                return Prediction(**answer, nearest="")
        self._file.truncate(self._file.seek(start))
        self._replaying = False
        return None

    def _append(self, lines: str) -> None:
        assert self.path
        with writing(self.path):
            if not self._file:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._file = self.path.open("wb")
                self._file.write(self._header)
            self._file.write(lines.encode())
            self._file.flush()

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file = None


@contextmanager
def journal_for(output: Path | None, tagger: Tagger, resume: bool) -> Iterator[Journal]:
    """It is deleted if the block succeeds. A pipe or a device gets one that keeps nothing."""
    if output is None or (output.exists() and not output.is_file() and not output.is_dir()):
        yield Journal(None, tagger, resume=False)
        return
    output = output.resolve()
    hidden = f".{output.name[:100]}"
    for scratch in output.parent.glob(f"{glob.escape(hidden)}.????????.part") if resume else ():
        scratch.unlink()  # a killed run could not remove it
    journal = Journal(path := output.with_name(f"{hidden}.resume"), tagger, resume)
    try:
        yield journal
    finally:
        journal.close()
    path.unlink(missing_ok=True)
