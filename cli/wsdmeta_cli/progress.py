"""Progress on standard error: a bar on a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from wsdmeta import Report
from wsdmeta_cli.terminal import printable, say

if TYPE_CHECKING:
    from rich.progress import Progress

SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress(*, streaming: bool = False) -> Iterator[Report]:
    """`streaming` says that results are going to standard output, where a bar could spoil them."""
    if not sys.stderr.isatty() or (streaming and sys.stdout.isatty()):
        yield _Lines()
    else:
        with closing(_Bar()) as bar:
            yield bar


class _Lines:
    def __init__(self) -> None:
        self._last_line = time.monotonic()

    def __call__(self, doing: str, done: int, total: int | None) -> None:
        if total is None and not done:  # work of unknown length may not report again
            say(doing)
        elif time.monotonic() - self._last_line >= SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            say(f"{doing} ({done / total:.0%})" if total else doing)


class _Bar:
    """Starts at the first report, so that work with nothing to report need not import rich."""

    def __init__(self) -> None:
        self._display: Progress | None = None

    def __call__(self, doing: str, done: int, total: int | None) -> None:
        if self._display is None:
            self._display = _start_display()
        display = self._display
        if not display.tasks or display.tasks[0].total != total:
            for task in display.task_ids:
                display.remove_task(task)
            display.add_task("", total=total, completed=done)
        display.update(display.task_ids[0], description=printable(doing), completed=done)

    def close(self) -> None:
        if self._display:
            self._display.stop()


def _start_display() -> "Progress":
    from rich import progress
    from rich.console import Console

    display = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    display.start()
    return display
