"""Download one file, going on from where a broken transfer stopped."""

import logging
import time
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from wsdmeta.errors import WsdmetaError
from wsdmeta.progress import Report
from wsdmeta.system.files import writing

ATTEMPTS = 4
PAUSE_SECONDS = 1.0
TIMEOUT_SECONDS = 30
MOST_BYTES = 4 << 30
BLOCK = 1 << 16
WORTH_RETRYING = (408, 416, 429, 500, 502, 503, 504)


def download(
    url: str, path: Path, is_whole: Callable[[Path], bool], by_hand: str, doing: str, report: Report
) -> None:
    """Download `url` to `path`. Whatever `path` holds already is taken as the start of the file.

    Args:
        is_whole: tells a complete file from a partial one.
        doing: what progress reports call this.
        by_hand: the remedy if the server refuses.
    """
    failures = 0
    furthest = 0
    reason = ""
    while not is_whole(path):
        if failures == ATTEMPTS:
            remedy = "Check the network and run this again: it goes on from where it stopped."
            raise WsdmetaError(f"cannot download it: {reason}.", remedy, url)
        time.sleep(PAUSE_SECONDS * failures)
        try:
            _transfer(url, path, doing, report)
            reason = "what arrived is not a whole file of its kind"
            if not is_whole(path):
                path.unlink()
        except HTTPError as error:
            reason = f"the server answered {error.code} {error.reason}"
            if error.code not in WORTH_RETRYING:
                raise WsdmetaError(f"{reason}.", by_hand, url) from error
            if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                path.unlink(missing_ok=True)
        except (HTTPException, OSError, ValueError) as error:
            reason = str(getattr(error, "reason", error))
        # A transfer that got further than any before is not held against the server.
        if _size(path) > furthest:
            furthest = _size(path)
            failures = 0
        else:
            failures += 1


def hub_file(repository: str, name: str, revision: str | None, title: str, remedy: str) -> Path:
    """A file from huggingface.co, through its own client and cache. Errors call it `title`."""
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(hf_hub_download(repository, name, revision=revision))
    except Exception as error:  # the Hub client passes on the errors of its transports
        reason = str(error).strip().partition("\n")[0]
        cause = f"cannot download {title} from huggingface.co: {reason}"
        raise WsdmetaError(cause, remedy) from error


def _transfer(url: str, path: Path, doing: str, report: Report) -> None:
    done = _size(path)
    request = Request(url, headers={"Range": f"bytes={done}-"} if done else {})
    with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
        if response.status != HTTPStatus.PARTIAL_CONTENT:
            done = 0
        total = None if response.length is None else done + response.length
        with writing(path):
            file = path.open("ab" if done else "wb", buffering=0)
        with file:
            while block := response.read1(BLOCK):
                done += len(block)
                if max(done, total or 0) > MOST_BYTES:
                    cause = f"this is larger than the limit of {MOST_BYTES >> 30} GB."
                    raise WsdmetaError(cause, "Check the mirror.", url)
                with writing(path):
                    file.write(block)
                report(doing, done, total)
    if total is not None and done < total:
        raise ConnectionError(f"the transfer was cut off after {done:,} of {total:,} bytes")


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
