import json
import shutil
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import h5py
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from standins import CUES, FILLERS, save_encoder, toy_examples
from wsdmeta import WsdmetaError
from wsdmeta.encoders import elmo_files, word_vectors
from wsdmeta.encoders.bilm import SENTENCE_END, SENTENCE_START, BiLM
from wsdmeta.encoders.caches import DiskCache, MemoryCache
from wsdmeta.encoders.elmo import ElmoEncoder, ElmoSettings
from wsdmeta.encoders.glove import GloveEncoder, GloveSettings
from wsdmeta.encoders.transformer import TransformerEncoder
from wsdmeta.encoders.word_vectors import open_vectors
from wsdmeta.encoders.words import cut_words
from wsdmeta.example import Example
from wsdmeta.reproduction import standins
from wsdmeta.spec.settings import TransformerSettings

GLOVE = "the 0.5 -1\nThe 2 3e-1\n. . . 4 5\nat name@domain.com 6 7\n1.5 8 9\nthe 0 0\n"
USES = toy_examples("word0", each=2)


def test_words_are_split_as_the_treebank_splits_them():
    text = "“Don’t pay the U.S. bank's 1,000.50 well-known fee.”"
    cut = cut_words(Example(text, (text.index("bank"), text.index("'s"))), 48)
    assert " ".join(cut.tokens) == "“ Do n't pay the U.S. bank 's 1,000.50 well-known fee . ”"
    assert cut.tokens[cut.first : cut.last] == ("bank",)


@given(st.text(min_size=1), st.data())
def test_any_span_gives_a_target_and_a_bounded_window(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    cut = cut_words(Example(text, (start, data.draw(st.integers(start + 1, len(text))))), 2)
    assert 0 <= cut.first <= 2
    assert cut.first < cut.last <= len(cut.tokens) <= cut.last + 2


@pytest.mark.parametrize(
    "content", [GLOVE, "\ufeff" + GLOVE.replace("\n", " \r\n") + "\n", f"6 2\n{GLOVE}", "zip"]
)
def test_glove_is_read_from_the_right_and_falls_back_to_lower_case(write, content):
    path = write("g.txt", content)
    if content == "zip":
        with zipfile.ZipFile(path := path.with_suffix(".zip"), "w") as archive:
            archive.writestr("glove.txt", GLOVE)
    found = open_vectors(str(path)).look_up(["The", "THE", ". . .", "1.5", "unknown"])
    np.testing.assert_allclose(found, [[2, 0.3], [0.5, -1], [4, 5], [8, 9], [0, 0]])


def test_vectors_are_converted_once_and_again_only_if_the_file_changes(write, monkeypatch):
    path = write("g.txt", GLOVE)
    first = open_vectors(str(path))
    with monkeypatch.context() as patch:
        patch.delattr(word_vectors, "_convert")
        assert open_vectors(str(path)).fingerprint == first.fingerprint
    write("g.txt", GLOVE.replace("0.5", "0.25"))
    assert open_vectors(str(path)).fingerprint != first.fingerprint


@pytest.mark.parametrize("line", ["cut 1", "odd 1 x", "nan 1 nan", "more 0.5 1 2", "caf\xe9 1 2"])
def test_a_bad_line_of_vectors_is_named(write, line):
    with pytest.raises(WsdmetaError, match=r"g\.txt, line 7: this is not a word and 2 numbers"):
        open_vectors(str(write("g.txt", GLOVE + line, "latin-1")))


def test_a_spacy_package_gives_the_vectors_that_spacy_gives(tmp_path, monkeypatch):
    import spacy

    nlp, words = spacy.blank("en"), ["bank", "root", "case"]  # the last two have fixed ids
    for number, word in enumerate(words):
        nlp.vocab.set_vector(word, np.array([number, 1], np.float32))
    nlp.vocab.vectors.add(nlp.vocab.strings.add("Shore"), row=0)
    (tmp_path / "en_toy").mkdir()
    (tmp_path / "en_toy/__init__.py").write_text("raise SystemExit")
    nlp.to_disk(tmp_path / "en_toy/en_toy-1.0")
    monkeypatch.syspath_prepend(tmp_path)
    for base in ("en_toy", str(tmp_path / "en_toy/en_toy-1.0")):
        vectors = open_vectors(base)
        expected = [nlp.vocab.get_vector(word) for word in [*words, "Shore"]]
        np.testing.assert_array_equal(vectors.look_up([*words, "Shore"]), expected)
        assert vectors.title.startswith("spaCy en_")


@torch.no_grad()
def test_the_two_half_passes_equal_a_bidirectional_gru(tmp_path):
    standins.write_vectors(tmp_path / "v.txt", [*CUES, *FILLERS, "word0"])
    encoder = GloveEncoder(GloveSettings(kind="glove", base=str(tmp_path / "v.txt"), hidden=8))
    gru = torch.nn.GRU(standins.WIDTH, 8, bidirectional=True)
    backward = {f"{name}_reverse": w for name, w in encoder.leftward.state_dict().items()}
    gru.load_state_dict(encoder.rightward.state_dict() | backward)
    outputs = torch.cat([gru(f.states)[0][f.target] for f in encoder.prepare(USES)])
    torch.testing.assert_close(encoder.encode(USES), encoder.projection(outputs.tanh()).tanh())


@pytest.fixture
def fixture(shared):
    return shared / "data/elmo-fixture"


def test_elmos_token_vectors_match_the_reference(fixture):
    special = {"<S>": [SENTENCE_START], "</S>": [SENTENCE_END]}
    words = (fixture / "vocab_test.txt").read_text("utf-8").split()
    bilm = BiLM(elmo_files.read_elmo(str(fixture)))
    found = bilm.token_vectors([special.get(word, word.encode()) for word in words])
    with h5py.File(fixture / "elmo_token_embeddings.hdf5") as file:
        np.testing.assert_allclose(found, file["embedding"][()], atol=1e-5)


def test_elmos_top_layer_matches_the_reference_along_each_stream(fixture):
    streams = json.loads((fixture / "sentences.json").read_text("utf-8"))
    bilm = BiLM(elmo_files.read_elmo(str(fixture)))
    state = bilm.zero_state()
    for number, sentences in enumerate(zip(*streams, strict=True)):
        layers, state = bilm([sentence.split() for sentence in sentences], state)
        for stream, found in enumerate(layers):
            with h5py.File(fixture / f"lm_embeddings_{stream}.hdf5") as file:
                expected = np.concatenate(file[str(number)][()], -1)
            np.testing.assert_allclose(found[-1], expected, atol=1e-5)
    assert number == 9


@pytest.fixture
def bilm(tmp_path):
    standins.write_bilm(tmp_path / "bilm")
    return tmp_path / "bilm"


@torch.no_grad()
def test_an_elmo_vector_depends_on_neither_history_nor_batch(bilm):
    encoder = ElmoEncoder(ElmoSettings(kind="elmo", base=str(bilm)))
    encoder.cache, uses = MemoryCache(0), [*USES, Example("word0 " * 20, (0, 5))]
    alone = torch.cat([encoder.encode([use]) for use in uses])
    torch.testing.assert_close(encoder.encode(uses), alone)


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


@pytest.mark.parametrize("architecture", ["bert", "roberta"])
def test_the_top_layer_at_the_targets_has_the_whole_layers_gradients(tmp_path, architecture):
    base = save_encoder(tmp_path, architecture)
    encoder = TransformerEncoder(TransformerSettings(base=str(base), frozen_layers=1))
    assert encoder._targets_only
    weights, found = list(encoder.adaptable(None).values()), []
    for weight in weights:
        weight.data += 0.2 * torch.randn(weight.shape, generator=torch.Generator().manual_seed(0))
    for encoder._targets_only in (True, False):
        vectors = encoder.encode([*USES, Example("a target of many pieces", (2, 8))])
        gradients = torch.autograd.grad(vectors.sin().sum(), weights, materialize_grads=True)
        found.append((vectors, gradients))
    torch.testing.assert_close(*found, atol=1e-4, rtol=1e-3)


def test_the_disk_cache_gives_another_process_what_was_put(tmp_path):
    states = {("a", "b"): torch.arange(6.0).view(2, 3), (1,): torch.ones(1, 3)}
    writer, reader = DiskCache(tmp_path / "c"), DiskCache(tmp_path / "c")
    writer.put(states)
    torch.testing.assert_close(reader.get([*states, ("1",)]), states)
    assert reader.lacks(("1",))
    assert not reader.lacks((1,))
