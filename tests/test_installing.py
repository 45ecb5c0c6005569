"""The base install, outside the checkout, in an environment that has no torch."""

import json
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from standins import BANK, ROOT

pytestmark = pytest.mark.slow


def run(*command, cwd, check=True):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0 or not check, done.stderr
    return done


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder)
    return folder / ("Scripts" if sys.platform == "win32" else "bin")


def wheel(folder):
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)
    (path,) = folder.glob("*.whl")
    tops = {name.partition("/")[0] for name in zipfile.ZipFile(path).namelist()}
    assert all(top.startswith("wsdmeta") for top in tops)
    assert path.stat().st_size < 100_000_000
    return path


def git_url(folder):
    if not shutil.which("git") or not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_does_the_main_job(environment, tmp_path, source):
    pip = sys.executable, "-m", "pip", "--python", environment / "python"
    run(*pip, "uninstall", "--yes", "wsdmeta", cwd=tmp_path)
    run(*pip, "install", "--no-compile", source(tmp_path), cwd=tmp_path)
    (tmp_path / "in.txt").write_text("We moored the boat by the muddy bank.\n")
    tagged = run(environment / "wsdmeta", "annotate", "in.txt", "--examples", BANK, cwd=tmp_path)
    assert json.loads(tagged.stdout)["senses"][0]["sense"] == "river"
    first = run(environment / "wsdmeta", "disambiguate", "We moored by the [bank].", cwd=tmp_path)
    assert "bank.n.01" in first.stdout
    training = run(environment / "wsdmeta", "train", "r.toml", cwd=tmp_path, check=False)
    assert training.returncode == 2
    assert 'pip install ".[train]"' in training.stderr
