"""Remake docs/report.png from the report that the tutorial ends with. It needs chromium."""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright
from shown_output import ROOT, Shell, with_real_output

PICTURE = ROOT / "docs/report.png"
WIDTH = 1280
HEIGHT = 760
COLOURS = 128  # a palette makes the file several times smaller
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def screenshot(report: Path, chromium: str) -> bytes:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.goto(report.as_uri())
        return page.screenshot()


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        sys.exit("error: chromium is not on the PATH. Install it to remake the picture.")
    with tempfile.TemporaryDirectory() as folder:
        shell = Shell(Path(folder))
        with_real_output((ROOT / "docs/tutorial.md").read_text(encoding="utf-8"), shell)
        image = Image.open(io.BytesIO(screenshot(shell.folder / "report.html", chromium)))
    image.quantize(COLOURS, Image.Quantize.FASTOCTREE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
