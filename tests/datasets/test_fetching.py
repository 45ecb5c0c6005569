"""Downloads, against a server on loopback."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from random import Random

import pytest

import wsdmeta
import wsdmeta_corpora
from wsdmeta.datasets.fetch import origins
from wsdmeta.system import download

CONTENT = Random(0).randbytes(200_000)
SOURCES = """[toy]
url = "https://home.example/a.zip"
folder = "toy"
licence = "CC0"
take = { "data" = "." }
"""


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Home(BaseHTTPRequestHandler):
    """Each request takes the next of the server's faults: an HTTP status, or "cut"."""

    def do_GET(self):
        server = self.server
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.ranges else 0
        server.requests.append((self.path, start))
        fault = server.faults.pop(0) if server.faults else None
        if isinstance(fault, int):
            self.send_error(fault)
            return
        body = server.body[start:]
        self.send_response(206 if start else 200)
        if server.ranges:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:50_000] if fault else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "PAUSE_SECONDS", 0)
    with HTTPServer(("127.0.0.1", 0), Home) as server:
        server.body = zipped({"top/data/a.bin": CONTENT, "top/data/b.txt": "b", "top/other": "c"})
        server.faults, server.requests, server.ranges = [], [], True
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(server, cli, tmp_path, monkeypatch):
    (tmp_path / "checksums").mkdir()
    (tmp_path / "sources.toml").write_text(SOURCES)
    (tmp_path / "checksums/toy.sha256").write_text(
        f"{hashlib.sha256(CONTENT).hexdigest()}  a.bin\n"
    )
    monkeypatch.setattr(wsdmeta_corpora, "FOLDER", tmp_path)
    monkeypatch.setenv("WSDMETA_CACHE", str(tmp_path))
    return lambda *more: cli("data", "fetch", "toy", "--mirror", server.url, *more)


def contents(tmp_path):
    return sorted(
        p.relative_to(tmp_path / "data").as_posix() for p in (tmp_path / "data").rglob("*")
    )


def test_a_corpus_is_fetched_to_the_cache_once(fetch, server, tmp_path):
    assert "downloaded, 1 of 2 files verified" in fetch().out
    assert "already there" in fetch().out
    assert server.requests == [("/home.example/a.zip", 0)]
    assert contents(tmp_path) == ["toy", "toy/a.bin", "toy/b.txt"]


@pytest.mark.parametrize(
    ("ranges", "starts"), [(True, [0, 50_000, 50_000, 100_000]), (False, [0] * 4)]
)
def test_cut_transfers_are_resumed_or_else_restarted(fetch, server, tmp_path, ranges, starts):
    server.faults, server.ranges = ["cut", 503, "cut"], ranges
    assert fetch().code == 0
    assert [start for _, start in server.requests] == starts
    assert (tmp_path / "data/toy/a.bin").read_bytes() == CONTENT


def test_a_failed_run_leaves_no_corpus_and_the_next_goes_on(fetch, server, tmp_path):
    server.faults = ["cut", *[503] * download.ATTEMPTS]
    assert fetch().code == 2
    assert not (tmp_path / "data/toy").exists()
    assert fetch().code == 0
    assert server.requests[-1][1] == 50_000


@pytest.mark.parametrize(
    ("body", "faults", "message"),
    [
        (zipped({"top/data/a.bin": "other"}), [], "a.bin is not as pinned"),
        (zipped({"top/data/b.txt": "b"}), [], "a.bin is missing"),
        (zipped({"top/data/a.bin": "intact"}).replace(b"intact", b"broken"), [], "damaged"),
        (b"<html>Sign in to this network</html>", [], "not a whole file"),
        (b"", [404], "404"),
    ],
    ids=["changed", "missing", "corrupt", "portal", "gone"],
)
def test_a_wrong_download_is_refused_and_nothing_is_kept(
    fetch, server, tmp_path, body, faults, message
):
    server.body, server.faults = body, faults
    run = fetch()
    assert (run.code, contents(tmp_path)) == (2, [])
    assert message in run.err


def test_an_archive_cannot_write_outside_its_folder(fetch, server, tmp_path):
    server.body = zipped({"top/data/a.bin": CONTENT, "top/data/../escaped": "x"})
    fetch()
    assert contents(tmp_path) == ["toy", "toy/a.bin"]


def test_a_corpus_can_be_limited_to_its_pinned_files(fetch, tmp_path):
    (tmp_path / "sources.toml").write_text(SOURCES + "listed_only = true")
    assert "1 of 1 files verified" in fetch().out
    assert contents(tmp_path) == ["toy", "toy/a.bin"]


def test_a_changed_corpus_is_replaced_only_by_force(fetch, tmp_path):
    fetch()
    (path := tmp_path / "data/toy/a.bin").write_text("edited")
    assert "--force" in fetch().err
    assert path.read_text() == "edited"
    assert fetch("--force").code == 0
    assert path.read_bytes() == CONTENT


@pytest.mark.parametrize("name", origins())
def test_the_real_corpora_match_their_checksums_in_place_and_when_served(
    shared, server, tmp_path, name
):
    origin, local = origins()[name], shared / "data" / origins()[name].folder
    if local.is_dir():
        files = {p: p.relative_to(local) for p in local.rglob("*") if p.is_file()}
        server.body = zipped(
            {
                ("top" / (there / inner.relative_to(here))).as_posix(): path.read_bytes()
                for there, here in origin.take.items()
                for path, inner in files.items()
                if inner.is_relative_to(here)
            }
        )
    else:
        server.body = local.with_suffix(".zip").read_bytes()
    for data in (shared / "data", tmp_path):
        (corpus,) = wsdmeta.fetch([name], data=data, mirror=server.url)
        assert (corpus.downloaded, corpus.verified) == (data == tmp_path, len(origin.checksums))
