"""Methods and encoders from other packages, which only an entry point can name."""

import json
import shutil
import sys

import pytest

import wsdmeta
from standins import write_recipe

PACKAGE = """
import torch
from wsdmeta.plugins import Encoder, EncoderSettings, Pieces

class BagSettings(EncoderSettings, frozen=True, kw_only=True):
    buckets: int = 8

class Bag(Encoder):
    base_title = base_fingerprint = "none"

    def __init__(self, settings: BagSettings, seed=0):
        super().__init__(settings)
        self.width = settings.buckets
        self.weights = torch.nn.Parameter(torch.ones(self.width))

    def cut(self, example):
        return Pieces(tuple(example.text.split()), 0, 1)

    def frozen_stage(self, batch):
        rows = torch.eye(self.width)
        return [rows[[sum(map(ord, word)) % self.width for word in words]] for words in batch]

    def forward(self, features):
        return torch.stack([own.states.sum(0) for own in features]) * self.weights
"""
ENTRY_POINTS = """
[wsdmeta.encoders]
bag = their_code:Bag
[wsdmeta.methods]
protonet = their_code:Bag
encoder = their_code:Bag
gone = their_code:Gone
"""


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A package as pip leaves it."""
    notes = tmp_path / "site/theirs-1.0.dist-info"
    notes.mkdir(parents=True)
    (notes / "METADATA").write_text("Name: theirs\nVersion: 1.0\n")
    (notes / "entry_points.txt").write_text(ENTRY_POINTS)
    (tmp_path / "site/their_code.py").write_text(PACKAGE)
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield notes
    sys.modules.pop("their_code", None)


@pytest.mark.filterwarnings("ignore:.*uncalibrated")
def test_a_registered_encoder_trains_and_opens_only_while_it_is_registered(
    installed, toy_data, write, tmp_path
):
    recipe = """
        encoder = { kind = "bag", base = "", buckets = 101 }
        training = { steps = 60, learning_rate = 0.1 }
    """
    history = wsdmeta.train(write("r.toml", recipe), tmp_path / "run", data=toy_data, device="cpu")
    assert history.best.f1 > 0.9
    wsd = wsdmeta.Disambiguator.load(tmp_path / "run")
    wsd.teach("word0", {"a": "cue0 word0 filler1", "b": "filler2 word0 cue1"})
    assert wsd.predict("filler1 word0 cue1")[0].sense == "b"
    shutil.rmtree(installed)
    with pytest.raises(wsdmeta.WsdmetaError, match=r'(?s)kind "bag".*install the package'):
        wsdmeta.Disambiguator.load(tmp_path / "run")


@pytest.mark.parametrize("kind", ["their_code", "their_code:Bag", "..their_code", "their_code.Bag"])
def test_a_model_folder_cannot_name_code_to_import(installed, trained, tmp_path, kind):
    folder = shutil.copytree(trained, tmp_path / "run")
    shutil.copy(tmp_path / "site/their_code.py", folder)
    config = json.loads((folder / "config.json").read_text())
    config["method"]["kind"] = kind
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(wsdmeta.WsdmetaError, match="there is no method of the kind"):
        wsdmeta.Disambiguator.load(folder)
    assert "their_code" not in sys.modules


@pytest.mark.filterwarnings("ignore:.*uncalibrated")
def test_a_package_cannot_take_the_place_of_our_own_kind(installed, trained):
    wsdmeta.Disambiguator.load(trained)
    assert "their_code" not in sys.modules


@pytest.mark.parametrize(
    ("kind", "message"),
    [("gone", "cannot import their_code:Gone"), ("encoder", "is not a complete Method class")],
)
def test_a_faulty_entry_point_is_named(cli, installed, tiny_base, tmp_path, kind, message):
    recipe = write_recipe(tmp_path / "r.toml", tiny_base, "[method]", f'[method]\nkind = "{kind}"')
    run = cli("train", recipe, "-o", tmp_path / "run")
    assert run.code == 2
    assert message in run.err
    assert f"entry point {kind} in wsdmeta.methods" in run.err
