"""The base install does its jobs with the oldest release of each library that it allows."""

import os
import re
import subprocess
import sys
import tomllib
import venv

import pytest

from document_files import docx, pdf
from document_files import run as word_run
from standins import BANK, ROOT

pytestmark = pytest.mark.slow
# In one process, since nothing here is compiled and imports are slow.
PROGRAM = """
import shlex, sys
from wsdmeta_cli.main import main
for command in sys.argv[1:]:
    sys.argv[1:] = shlex.split(command)
    try:
        main()
    except SystemExit as stop:
        assert not stop.code, command

import json, threading, urllib.request, wsdmeta
wsd = wsdmeta.Disambiguator.load()
started = threading.Barrier(2, timeout=60)
addresses = []
options = {"port": 0, "browser": False, "on_start": lambda x: (addresses.append(x), started.wait())}
served = [wsd, wsd.workbench("notes.md", "bank.txt")]
threading.Thread(target=wsdmeta.serve, args=served, kwargs=options, daemon=True).start()
started.wait()
origin, token = addresses[0].split("/?token=")
headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
for path, body in [
    ("/web/main.js", None),
    ("/openapi.json", None),
    ("/workbench/word?word=bank", None),
    ("/v1/disambiguate", b'{"texts": ["We moored by the muddy banks."]}'),
]:
    reply = opener.open(urllib.request.Request(origin + path, body, headers), timeout=60).read()
assert json.loads(reply)["results"][0]["senses"][0]["sense"] == "river"
"""
COMMANDS = [
    "annotate --help",
    "teach bank.txt --output bank.wsd",
    "concordance notes.md windows.txt --word bank --output lines.xlsx",
    "concordance a.docx a.pdf --word bank",
    "annotate lines.xlsx --examples bank.wsd --output tagged.csv --report page.html",
    "concordance german.txt --word Schloss --language de",
    "stats lines.xlsx --examples bank.wsd --by file --output figure.pdf",
    "check bank.txt",
    "disambiguate 'We moored by the muddy banks.' --examples bank.txt --json",
]


def oldest_requirements():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = [re.sub(r">=([\d.]+)(,<[\d.]+)?", r"==\1", line) for line in project["dependencies"]]
    assert all(re.match(r"[\w.-]+==", pin) for pin in pins)
    return pins


def test_the_main_job_runs_on_the_lower_bounds(tmp_path, write):
    def run(*command, cwd=tmp_path):
        own = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run(command, cwd=cwd, env=own, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    venv.create(tmp_path / "venv")
    python = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    pip = sys.executable, "-m", "pip", "--python", python
    run(*pip, "install", "--no-compile", wheel, *oldest_requirements())
    write("bank.txt", BANK.read_bytes())
    write("notes.md", "We moored the boat by the muddy *bank*. It was late.\n")
    write("windows.txt", "The café’s bank charges high fees.\n", "cp1252")
    write("german.txt", "Die Schlösser sind alt.\n")
    write("a.docx", docx(word_run("A bank in Word.")))
    write("a.pdf", pdf([(700, 12, "A bank in print.")]))
    printed = run(python, "-c", PROGRAM, *COMMANDS)
    assert "A bank in Word." in printed
    assert "A bank in print." in printed
    assert '"hit": "Schlösser"' in printed
    assert '"sense": "river"' in printed.splitlines()[-1]
    _, river, money = (tmp_path / "tagged.csv").read_text("utf-8").splitlines()
    assert ",river,money," in river
    assert "café’s" in money
    assert ",money,river," in money
