"""Remake docs/workbench.png from the workbench on the tutorial's texts. It needs chromium."""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
TUTORIAL = ROOT / "corpora/samples/tutorial"
PICTURE = ROOT / "docs/workbench.png"
SIZE = {"width": 1360, "height": 720}
COLOURS = 256  # a palette makes the file several times smaller
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def screenshot(address: str, chromium: str) -> bytes:
    """Just after a new sense has been named, so that some lines have moved."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE)
        page = browser.new_page(viewport=SIZE)
        page.goto(f"{address}#charge")
        page.locator("#map", has_text="68 uses").wait_for()
        page.get_by_label("Order").select_option("left")
        page.locator(".line", has_text="An elephant").click()
        page.keyboard.press("n")
        page.keyboard.type("attack\n")
        page.locator(".line.moved").first.click()
        page.locator("#context mark").wait_for()
        page.wait_for_timeout(300)
        return page.screenshot()


def main() -> None:
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        sys.exit("error: chromium is not on the PATH. Install it to remake the picture.")
    with tempfile.TemporaryDirectory() as folder:
        examples = shutil.copy(TUTORIAL / "senses.txt", folder)
        command = [sys.executable, "-m", "wsdmeta_cli", "serve", "texts", "--examples", examples]
        command += ["--port", "0", "--no-browser"]
        with subprocess.Popen(command, cwd=TUTORIAL, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                taken = screenshot(server.stdout.readline().strip(), chromium)
            finally:
                server.terminate()
    Image.open(io.BytesIO(taken)).quantize(COLOURS).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
