import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch

from standins import toy_examples
from wsdmeta import WsdmetaError
from wsdmeta.encoders import elmo_files
from wsdmeta.encoders.caches import MemoryCache
from wsdmeta.encoders.elmo import ElmoEncoder, ElmoSettings
from wsdmeta.example import Example
from wsdmeta.reproduction import standins

USES = toy_examples("word0", each=2)
OFFICIAL_OPTIONS = {
    "lstm": {
        "use_skip_connections": True,
        "projection_dim": 512,
        "cell_clip": 3,
        "proj_clip": 3,
        "dim": 4096,
        "n_layers": 2,
    },
    "char_cnn": {
        "activation": "relu",
        "filters": [[1, 32], [2, 32], [3, 64], [4, 128], [5, 256], [6, 512], [7, 1024]],
        "n_highway": 2,
        "embedding": {"dim": 16},
        "n_characters": 262,
        "max_characters_per_token": 50,
    },
}


@pytest.fixture
def bilm(tmp_path):
    standins.write_bilm(tmp_path / "bilm")
    return tmp_path / "bilm"


@torch.no_grad()
def test_an_elmo_vector_depends_on_neither_history_nor_batch(bilm):
    encoder = ElmoEncoder(ElmoSettings(kind="elmo", base=str(bilm)))
    encoder.cache = MemoryCache(0)
    uses = [*USES, Example("word0 " * 20, (0, 5))]
    alone = torch.cat([encoder.encode([use]) for use in uses])
    torch.testing.assert_close(encoder.encode(uses), alone)


@torch.no_grad()
def test_files_of_the_official_shapes_load_and_encode(tmp_path):
    standins.write_bilm(folder := tmp_path / "bilm", standins.FULL_SIZE_BILM)
    (folder / "options.json").write_text(json.dumps(OFFICIAL_OPTIONS))
    encoder = ElmoEncoder(ElmoSettings(kind="elmo", base=str(folder)))
    shutil.rmtree(folder)  # 374 MB
    weights = sum(buffer.numel() for buffer in encoder.bilm.buffers())
    assert round(weights / 1e6, 1) == 93.6  # as AllenNLP lists it
    encoder.cache = MemoryCache(0)
    together = encoder.prepare(USES[:2])
    (alone,) = encoder.prepare(USES[:1])
    assert alone.states.shape == (5, 1024)
    torch.testing.assert_close(together[0].states, alone.states, atol=1e-3, rtol=0)
    assert encoder(together).shape == (2, 256)
    assert encoder.base_title == "random-weights.hdf5"


def test_elmo_files_that_do_not_belong_together_are_refused(bilm):
    options = bilm / "options.json"
    options.write_text(options.read_text().replace('"dim":32', '"dim":64'))
    with pytest.raises(WsdmetaError, match=r"weights\.hdf5: the options call for RNN_0"):
        elmo_files.read_elmo(str(bilm))
    (bilm / "random-weights.hdf5").write_bytes(b"cut")
    with pytest.raises(WsdmetaError, match="not a whole HDF5 file"):
        elmo_files.read_elmo(str(bilm))
    options.unlink()
    with pytest.raises(WsdmetaError, match=r"needs one file named \*options\.json"):
        elmo_files.read_elmo(str(bilm))


def test_an_official_elmo_is_downloaded_once(bilm, tmp_path, monkeypatch):
    name = elmo_files.OFFICIAL[0]
    (home := tmp_path / "home" / name).mkdir(parents=True)
    shutil.copy(bilm / "options.json", home / f"elmo_{name}_options.json")
    shutil.copy(bilm / "random-weights.hdf5", home / f"elmo_{name}_weights.hdf5")
    monkeypatch.setenv("WSDMETA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=home.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setattr(elmo_files, "HOME", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever).start()
        try:
            downloaded = elmo_files.read_elmo(name).fingerprint
        finally:
            server.shutdown()
    assert downloaded == elmo_files.read_elmo(name).fingerprint
    assert downloaded == elmo_files.read_elmo(str(bilm)).fingerprint
