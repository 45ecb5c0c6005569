"""Run the examples in the README and the manual, and put their real output in the pages.

    python docs/scripts/shown_output.py [--downloads] [PAGE...]

In a `console` block, each line that starts with `$ ` is run, and what it prints goes below it. A
`python` block is run if a `text` block follows it, which then holds what it prints. Other blocks,
such as `sh`, are never run. Each page runs in a new folder that has a copy of corpora/samples.

A block that follows the line `<!-- needs downloads -->` is run only with --downloads.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from wsdmeta.system.files import write_text

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(
    r"""(?P<downloads><!--\ needs\ downloads\ -->\n)?
    (?: ```console\n(?P<console>.*?)^```$
      | ```python\n(?P<python>(?:(?!```).)*)```\n\n```text\n.*?^```$ )""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
PROMPT = "$ "
PROGRESS_LINE = re.compile(r"^\w[\w ]* \(\d+%\)\n", re.MULTILINE)  # printed only by a slow run


class Shell:
    """Runs commands as a reader would, one after another, with this Python's wsdmeta."""

    def __init__(self, folder: Path) -> None:
        shutil.copytree(ROOT / "corpora/samples", folder / "corpora/samples")
        self.folder = folder

    def run(self, command: str) -> str:
        if command.startswith("cd "):
            self.folder /= command.removeprefix("cd ")
            return ""
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        result = subprocess.run(
            command,
            shell=True,
            cwd=self.folder,
            env=os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        if result.returncode:
            raise RuntimeError(f"`{command}` ended with code {result.returncode}:\n{result.stdout}")
        output = PROGRESS_LINE.sub("", result.stdout).rstrip()
        return output + "\n" if output else ""


def with_real_output(page: str, shell: Shell, *, downloads: bool = False) -> str:
    def rerun(example: re.Match[str]) -> str:
        marker = example["downloads"] or ""
        if marker and not downloads:
            return example[0]
        if code := example["python"]:
            output = shell.run(shlex.join([sys.executable, "-c", code]))
            return f"{marker}```python\n{code}```\n\n```text\n{output}```"
        lines = [line for line in example["console"].splitlines() if line.startswith(PROMPT)]
        transcript = "".join(f"{line}\n{shell.run(line.removeprefix(PROMPT))}" for line in lines)
        return f"{marker}```console\n{transcript}```"

    return EXAMPLE.sub(rerun, page)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pages", metavar="PAGE", type=Path, nargs="*", default=PAGES)
    parser.add_argument("--downloads", action="store_true")
    options = parser.parse_args()
    for path in options.pages:
        page = path.read_text(encoding="utf-8")
        with tempfile.TemporaryDirectory() as folder:
            updated = with_real_output(page, Shell(Path(folder)), downloads=options.downloads)
        if updated != page:
            write_text(path, updated)
            print(f"Updated {path}. Check that its text still fits the output.")


if __name__ == "__main__":
    main()
