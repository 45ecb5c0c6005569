"""The answers of a run so far, kept beside its output so that an interrupted run can go on.

Resuming reads the input again and takes each answer from here, so it works for every format.
"""

import glob
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from wsdmeta.errors import warn
from wsdmeta.lexicon.sources import Target
from wsdmeta.prediction import PROBABILITIES, Prediction
from wsdmeta.system.files import is_stream, writing
from wsdmeta.tagging.tagger import Tagger

FORMAT = "wsdmeta-journal"
FORMAT_VERSION = 2


class Journal:
    """A header, then a line for each target in order: its checksum and its answer.

    Args:
        taught: a checksum of all that decides an answer.
        resume: replay what the file holds, if that was written under the same checksum.
        probabilities: keep them too. A journal without them is then not replayed.
    """

    def __init__(self, path: Path, taught: str, resume: bool, probabilities: bool = False) -> None:
        if probabilities:
            taught += f" {PROBABILITIES}"
        self._probabilities = probabilities
        self.path = path
        self.replayed = 0
        header = {"format": FORMAT, "format_version": FORMAT_VERSION, "taught": taught}
        self._header = json.dumps(header).encode() + b"\n"
        self._file: IO[bytes] | None = None
        self._replaying = False
        self._last_text = ""
        self._last_checksum = hashlib.sha256()
        if resume and path.is_file():
            self._start_replaying()

    def _start_replaying(self) -> None:
        with writing(self.path):
            self._file = self.path.open("r+b")
            self._replaying = self._file.readline(len(self._header)) == self._header
        if not self._replaying:
            self.close()
            warn("the examples, model or options have changed, so this starts afresh.")

    def replay(self, target: Target) -> Target | Prediction | None:
        """Return the earlier answer if the next line is this target's, or else the target.

        The first line that is cut short, or is another target's, is dropped with all that follow.
        """
        if not self._file or not self._replaying:
            return target
        with writing(self.path):
            start = self._file.tell()
            line = self._file.readline()
            with suppress(ValueError, TypeError, KeyError):
                key, answer = json.loads(line)
                if key == self._key(target) and line.endswith(b"\n"):
                    # No output has the nearest example, so the journal does not keep it.
                    prediction = Prediction(nearest="", **answer) if answer else None
                    self.replayed += bool(prediction)
                    return prediction
            self._file.seek(start)
            self._file.truncate()
        self._replaying = False
        return target

    def record(self, targets: Sequence[Target], predictions: Sequence[Prediction | None]) -> None:
        if not targets:
            return
        with writing(self.path):
            if not self._file:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._file = self.path.open("wb")
                self._file.write(self._header)
            for target, prediction in zip(targets, predictions, strict=True):
                answer = prediction and prediction.as_dict(probabilities=self._probabilities)
                line = json.dumps([self._key(target), answer])
                self._file.write(f"{line}\n".encode())
            self._file.flush()

    def _key(self, target: Target) -> str:
        if target.text is not self._last_text:  # a long text may have thousands of targets
            self._last_text = target.text
            self._last_checksum = hashlib.sha256(target.text.encode(errors="surrogatepass"))
        checksum = self._last_checksum.copy()
        known = target.word, target.span, target.pos, target.label, target.spelled_out
        checksum.update(ascii(known).encode())
        return checksum.hexdigest()[:16]

    def close(self) -> None:
        if self._file:
            self._file.close()
        self._file = None


@contextmanager
def journal_for(
    output: Path | None, tagger: Tagger, resume: bool, probabilities: bool
) -> Iterator[Journal | None]:
    """Open a journal that is deleted if the block succeeds. A pipe or a device gets none."""
    if output is None or is_stream(output):
        yield None
        return
    output = output.resolve()
    hidden = f".{output.name[:100]}"
    if resume:
        for scratch in output.parent.glob(f"{glob.escape(hidden)}.????????.part"):
            scratch.unlink()  # a killed run could not remove it
    path = output.with_name(f"{hidden}.resume")
    with closing(Journal(path, tagger.checksum(), resume, probabilities)) as journal:
        yield journal
    path.unlink(missing_ok=True)
