"""Time `wsdmeta serve`: its page in headless Chromium, and its API. Run it on an idle machine.

    python benchmarks/workbench.py SPEECHES [--only first label long api] [--minutes 5]

SPEECHES is a folder of the State of the Union addresses, as plain text. It runs on Linux.
"""

import argparse
import http.client
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from random import Random
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Page, sync_playwright

import wsdmeta

COMMAND = [sys.executable, "-m", "wsdmeta_cli"]
TOKEN = "benchmark"
WORDS = ("power", "interest", "bank", "state", "internet", "right", "terrorism", "duty")
LABELS = 200
CLIENTS = 16
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
LONG_WAIT = 1_800_000  # milliseconds
# Each gives milliseconds, up to the frame that shows the result.
TIME_UNTIL = """([act, selector]) => new Promise((resolve) => {
  const began = performance.now();
  if (act.key) document.dispatchEvent(new KeyboardEvent("keydown", act));
  else Object.assign(document.querySelector("#word"), act).form.requestSubmit();
  const look = () => document.querySelector(selector)
    ? setTimeout(() => resolve(performance.now() - began)) : requestAnimationFrame(look);
  requestAnimationFrame(look);
})"""
SCROLL = """async () => {
  const frames = [];
  for (let last = await new Promise(requestAnimationFrame); frames.length < 300; ) {
    document.querySelector("#lines").scrollBy(0, 400);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
}"""


@contextmanager
def server(*arguments: object) -> Iterator[tuple[str, int]]:
    """Its address and its process."""
    command = [*COMMAND, "serve", *map(str, arguments), "--port", "0", "--no-browser", "--no-cache"]
    environment = os.environ | {"WSDMETA_TOKEN": TOKEN}
    pipes: Any = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, env=environment, **pipes) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().strip(), process.pid
        finally:
            process.terminate()


@contextmanager
def tab(address: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1440, "height": 860})
        page.set_default_timeout(LONG_WAIT)
        page.goto(address)
        page.wait_for_selector("#word", state="attached")
        yield page


def megabytes(process: int, kind: str) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(rf"{kind}:\s+(\d+)", status)[0]) * 1024 / 1e6


def write_rows(path: Path, rows: list[dict[str, Any]]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def uses_of(speeches: Path, word: str, most: int, context: int) -> list[dict[str, Any]]:
    """Rows that each ask about one use."""
    rows = []
    for line in islice(wsdmeta.concordance(speeches, word, context=context), most):
        start = len(line["left"]) + 1
        text = f"{line['left']} {line['hit']} {line['right']}"
        rows.append({"word": word, "text": text, "start": start, "end": start + len(line["hit"])})
    assert len(rows) == most
    return rows


def labels_for(rows: list[dict[str, Any]], number: int) -> list[dict[str, Any]]:
    """Five arbitrary senses. The time depends only on how many there are."""
    return [
        row | {"sense": f"sense {n % 5}"} for n, row in enumerate(Random(0).sample(rows, number))
    ]


def first_lines(speeches: Path, folder: Path) -> str:
    """Each word is typed while the one before is still being encoded."""
    with server(speeches, "-e", folder / "new.csv") as (address, _), tab(address) as page:
        times = [page.evaluate(TIME_UNTIL, [{"value": word}, ".line"]) for word in WORDS]
    return f"first lines: median {median(times):.0f} ms, at most {max(times):.0f}"


def labelling(speeches: Path, folder: Path, word: str, size: int, context: int) -> str:
    rows = uses_of(speeches, word, size, context)
    corpus = write_rows(folder / "corpus.jsonl", rows)
    examples = write_rows(folder / "labels.jsonl", labels_for(rows[30:], LABELS))
    with server(corpus, "-e", examples) as (address, process), tab(f"{address}#{word}") as page:
        page.locator("#progress", has_text=f"{size:,} lines").wait_for()
        page.locator("#map", has_text=f"{size:,} uses").wait_for()
        page.click("#line-0")
        keys = ([{"key": str(1 + n % 5)}, f"#line-{n} .label"] for n in range(15))
        times = [page.evaluate(TIME_UNTIL, key) for key in keys]
        frames = sorted(page.evaluate(SCROLL))
        return (
            f"{size:,} lines, {LABELS} labels: a label takes {median(times):.0f} ms, at most "
            f"{max(times):.0f}; a frame of scrolling {median(frames):.0f} ms, and 95% under "
            f"{frames[len(frames) * 19 // 20]:.0f}; {megabytes(process, 'VmHWM'):.0f} MB at most"
        )


def api(speeches: Path, folder: Path, minutes: float, texts_a_request: int) -> str:
    """The texts are too many for the model to remember one when it comes round again."""
    rows = uses_of(speeches, "government", 7000, 80)
    texts = list(dict.fromkeys(row["text"] for row in rows))
    examples = write_rows(folder / "labels.jsonl", labels_for(rows, 20))

    def annotate(some: list[str]) -> tuple[float, list[Any]]:
        corpus = write_rows(folder / "corpus.jsonl", [{"text": text} for text in some])
        command = [*COMMAND, "annotate", corpus, "-e", examples, "--no-cache"]
        began = time.perf_counter()
        printed = subprocess.check_output(list(map(str, command)), stderr=subprocess.DEVNULL)
        return time.perf_counter() - began, list(map(json.loads, printed.splitlines()))

    seconds, expected = annotate(texts)
    own_rate = len(texts) / (seconds - annotate(texts[:1])[0])
    firsts = count(0, texts_a_request)
    with server("-e", examples) as (address, process), ThreadPoolExecutor(CLIENTS) as pool:
        end = time.perf_counter() + 60 * minutes

        def client() -> tuple[int, int]:
            connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
            headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
            sent = wrong = 0
            while time.perf_counter() < end:
                first = next(firsts)
                asked = [n % len(texts) for n in range(first, first + texts_a_request)]
                body = json.dumps({"texts": [texts[n] for n in asked]}).encode()
                connection.request("POST", "/v1/disambiguate", body, headers)
                wrong += json.load(connection.getresponse()) != {
                    "results": [expected[n] for n in asked]
                }
                sent += len(asked)
            return sent, wrong

        clients = [pool.submit(client) for _ in range(CLIENTS)]
        memory = []
        for _ in range(5):
            time.sleep(12 * minutes)
            memory.append(f"{megabytes(process, 'VmRSS'):.0f}")
        sent, wrong = map(sum, zip(*(each.result() for each in clients), strict=True))
        rate = sent / (time.perf_counter() - end + 60 * minutes)
    return (
        f"{CLIENTS} clients, {texts_a_request} a request, {minutes:g} minutes: {rate:.0f} texts a "
        f"second, {rate / own_rate:.0%} of annotate's {own_rate:.0f}; {wrong} wrong replies for "
        f"{sent:,} texts; {', '.join(memory)} MB after each fifth"
    )


def main() -> None:
    parts = {
        "first": lambda: first_lines(given.speeches, folder),
        "label": lambda: labelling(given.speeches, folder, "government", 5000, 200),
        "long": lambda: labelling(given.speeches, folder, "be", 50_000, 60),
        "api": lambda: api(given.speeches, folder, given.minutes, given.texts),
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("speeches", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--minutes", type=float, default=5, help="of load on the API")
    parser.add_argument("--texts", type=int, default=32, help="in each request to the API")
    given = parser.parse_args()
    for name in given.only:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            print(parts[name](), flush=True)


if __name__ == "__main__":
    main()
