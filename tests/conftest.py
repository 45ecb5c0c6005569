import io
import os
import shutil
import signal
import sys
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import settings

import standins
import wsdmeta
from cue_model import CueModel
from wsdmeta.inference.loading import open_model
from wsdmeta.inference.model import Model
from wsdmeta.inference.recent import Recent
from wsdmeta.progress import silent
from wsdmeta.system.cores import thread_count
from wsdmeta_cli.main import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

SLOW_FOLDERS = {"encoders", "exporting", "methods", "reproduction", "training"}
SLOW_FIXTURES = {"browser", "english_pipeline", "public_data", "shared", "tiny_base", "toy_data"}


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name in SLOW_FOLDERS or SLOW_FIXTURES & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WSDMETA_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("WSDMETA_CACHE_MB", "0")  # or one test could answer for another
        yield


@cache
def shipped_model(threads):
    return open_model("default", threads, silent)


@pytest.fixture(autouse=True)
def _default_model(request, monkeypatch):
    """`default` opens the stand-in, or in a test marked `shipped`, one shared copy of itself."""

    def open_for_test(name, threads, report, device, *, lazy):
        is_shipped = request.node.get_closest_marker("shipped")
        # A saved lexicon or a pickle asks for the stand-in by its own name.
        if name == CueModel.name or (name == "multilingual" and not is_shipped):
            return CueModel(thread_count(threads))
        if name != "default" or device != "cpu" or lazy:
            return open_model(name, threads, report, device, lazy=lazy)
        if is_shipped:
            return shipped_model(threads)
        return CueModel(thread_count(threads))

    monkeypatch.setattr("wsdmeta.tagging.options.open_model", open_for_test)


@pytest.fixture(scope="session")
def shared():
    folder = standins.ROOT.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the public corpora are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def public_data(request):
    """A folder of the corpora that `wsdmeta data fetch all` brings."""
    if folder := os.environ.get("WSDMETA_TEST_DATA"):
        return Path(folder)
    return request.getfixturevalue("shared") / "data"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("chromium is not on the PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A tab, in which no script may fail, and nothing may break the page's security policy."""
    context = browser.new_context(viewport={"width": 1400, "height": 800})
    page = context.new_page()
    errors = []
    page.on("pageerror", errors.append)
    page.on("console", lambda x: "Security Policy" in x.text and errors.append(x.text))
    yield page
    context.close()
    assert not errors


@pytest.fixture
def english_pipeline():
    """The name of spaCy's trained pipeline. CI must have it."""
    name = "en_core_web_sm"
    if not find_spec(name):
        if os.environ.get("WSDMETA_TEST_SPACY"):
            pytest.fail(f"WSDMETA_TEST_SPACY is set, but {name} is not installed")
        pytest.skip(f"{name} is not installed")
    return name


@pytest.fixture
def cuda():
    """The name of a GPU, on which float32 keeps its full precision."""
    import torch

    if not torch.cuda.is_available():
        pytest.skip("torch finds no CUDA GPU")
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        yield "cuda"


@pytest.fixture
def wsd():
    return wsdmeta.Disambiguator.load()


@pytest.fixture
def bank(wsd):
    wsd.teach_file(standins.BANK)
    return wsd


@pytest.fixture
def no_recent_vectors(monkeypatch):
    """The shared model must encode every window, even one that it has just seen."""
    monkeypatch.setattr(Recent, "get", lambda self, key: None)


@pytest.fixture
def embedded(monkeypatch):
    """Every example that is put to a model."""
    seen = []
    start_embedding = Model.start_embedding

    def watched(model, examples, *more):
        seen.extend(examples)
        return start_embedding(model, examples, *more)

    monkeypatch.setattr(Model, "start_embedding", watched)
    return seen


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@dataclass
class Run:
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "argv", ["wsdmeta", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stopped:
            main()
        return Run(stopped.value.code or 0, *capsys.readouterr())

    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)  # so that it is put back
    handler = signal.getsignal(signal.SIGTERM)
    yield run
    signal.signal(signal.SIGTERM, handler)


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    return standins.save_encoder(tmp_path_factory.mktemp("base"))


@pytest.fixture(scope="session")
def toy_data(tmp_path_factory):
    """They are smaller than calibration asks for, so it is told to make do."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wsdmeta.exporting.calibration.FEWEST_WORDS", 2)
        patch.setattr("wsdmeta.exporting.calibration.FEWEST_USES", 20)
        yield standins.write_corpora(tmp_path_factory.mktemp("data"))


@pytest.fixture(scope="session")
def trained(tmp_path_factory, tiny_base, toy_data):
    folder = tmp_path_factory.mktemp("trained")
    recipe = standins.write_recipe(folder / "toy.toml", tiny_base)
    wsdmeta.train(recipe, folder / "run", data=toy_data, device="cpu")
    return folder / "run"


@pytest.fixture(scope="session")
def exported(trained, toy_data):
    wsdmeta.export(trained, trained.with_name("exported"), data=toy_data)
    return trained.with_name("exported")
