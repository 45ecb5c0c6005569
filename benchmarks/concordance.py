"""Time `wsdmeta concordance` without senses, and measure its memory, on two sizes of each format.

    python benchmarks/concordance.py [--megabytes 40]

The text is SemCor's, repeated. It needs the corpus semcor-noad, and runs on Linux and macOS.
"""

import argparse
import html
import json
import re
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path

from scorer.running import BYTES_IN_MAXRSS

from wsdmeta.datasets.noad import read_noad

sys.path.append(str(Path(__file__).parents[1] / "tests" / "helpers"))
from document_files import docx, epub, pdf, run

WORD = "charge"
SENTENCES_A_PARAGRAPH = 5
SMALLER = 10  # times
LINES_A_PAGE = 50
LAYOUTS: dict[str, Callable[[Sequence[str]], str]] = {
    "sentence-a-line.txt": lambda sentences: "\n".join(sentences) + "\n",
    "paragraph-a-line.txt": lambda sentences: " ".join(sentences) + "\n",
    "wrapped.txt": lambda sentences: textwrap.fill(" ".join(sentences), 72) + "\n\n",
    "rows.jsonl": lambda sentences: json.dumps({"text": " ".join(sentences)}) + "\n",
    "page.html": lambda sentences: f"<p>{html.escape(' '.join(sentences))}</p>\n",
    "notes.md": lambda sentences: " ".join(sentences) + "\n\n",
    "edition.tei": lambda sentences: f"<p>{html.escape(' '.join(sentences))}</p>\n",
    "book.epub": lambda sentences: f"<p>{html.escape(' '.join(sentences))}</p>\n",
    "report.docx": lambda sentences: "".join(run(html.escape(f"{x} ")) for x in sentences),
    "paper.pdf": lambda sentences: textwrap.fill(" ".join(sentences), 90) + "\n\n",
}
# A child's peak memory starts at its parent's, so a small process starts the command.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


def write_corpus(path: Path, paragraphs: Sequence[str], megabytes: float) -> None:
    """The size is that of the text with its markup, before any is packed or set in pages."""
    chosen = []
    size = 0
    for paragraph in cycle(paragraphs):
        chosen.append(paragraph)
        size += len(paragraph)
        if size >= megabytes * 1e6:
            break
    text = "".join(chosen)
    if path.suffix == ".docx":
        path.write_bytes(docx(*chosen))
    elif path.suffix == ".epub":
        pages = {
            f"c{n}": f"<html>{''.join(chosen[n : n + 100])}</html>"
            for n in range(0, len(chosen), 100)
        }
        path.write_bytes(epub(pages, list(pages)))
    elif path.suffix == ".pdf":
        path.write_bytes(pdf(*pages_of(text)))
    else:
        path.write_text(f"<TEI>{text}</TEI>" if path.suffix == ".tei" else text, "utf-8")


def pages_of(text: str) -> list[list[tuple[int, int, str]]]:
    lines = re.sub(r"[()\\]|[^\n -~]", "", text).split("\n")
    pages = (lines[first : first + LINES_A_PAGE] for first in range(0, len(lines), LINES_A_PAGE))
    return [[(720 - 13 * n, 10, line) for n, line in enumerate(page)] for page in pages]


def measure(path: Path) -> tuple[float, float]:
    """The command's seconds of processor time, its start included, and its peak memory in MB."""
    output = path.with_name("lines.csv")
    command = [sys.executable, "-m", "wsdmeta_cli", "concordance", path, "-w", WORD, "-o", output]
    printed = subprocess.check_output([sys.executable, "-c", MEASURE, *map(str, command)])
    seconds, peak = map(float, printed.split())
    return seconds, peak * BYTES_IN_MAXRSS / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=40)
    parser.add_argument("--data", type=Path, help="a folder of corpora, instead of the cache's")
    arguments = parser.parse_args()
    sentences = [sentence.text for sentence in read_noad(arguments.data)]
    starts = range(0, len(sentences), SENTENCES_A_PARAGRAPH)
    groups = [sentences[start : start + SENTENCES_A_PARAGRAPH] for start in starts]
    large = arguments.megabytes
    small = large / SMALLER
    print(f"| file | MB/s on {large:g} MB | MB of memory for {small:g} MB | for {large:g} MB |")
    print("|---|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for name, layout in LAYOUTS.items():
            path = Path(folder, name)
            paragraphs = list(map(layout, groups))
            write_corpus(path, paragraphs, small)
            _, small_peak = measure(path)
            write_corpus(path, paragraphs, large)
            seconds, large_peak = measure(path)
            label = f"`{name}`"
            if path.suffix == ".pdf":
                pages = path.read_bytes().count(b"/Type /Page ")
                label += f": {pages:,} pages, {pages / seconds:.0f} a second"
            print(f"| {label} | {large / seconds:.1f} | {small_peak:.0f} | {large_peak:.0f} |")
            path.unlink()


if __name__ == "__main__":
    main()
