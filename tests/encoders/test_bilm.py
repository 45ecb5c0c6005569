"""ELMo's network, against torch's own layers and against its authors' published outputs."""

import json

import h5py
import numpy as np
import pytest
import torch

from wsdmeta.encoders import elmo_files
from wsdmeta.encoders.bilm import SENTENCE_END, SENTENCE_START, BiLM
from wsdmeta.reproduction import standins

SENTENCES = [["A", "naïve", "bank", "."], ["x" * 60], ["The", "bank", "lent", "to", "a", "bank"]]


def random_elmo(folder, **clips):
    """Random weights in ELMo's files, with these limits on the LSTM's values and no others."""
    standins.write_bilm(folder)
    options = json.loads((folder / "options.json").read_text())
    options["lstm"] |= {"cell_clip": None, "proj_clip": None} | clips
    (folder / "options.json").write_text(json.dumps(options))
    return elmo_files.read_elmo(str(folder))


def reference_token(weights, codes):
    """A filter at each position in turn, the highest of each, one highway layer, a projection."""
    ids = [258, *codes[:48], 259]  # between the marks of a word's start and end
    characters = weights["char_embed"][ids + [260] * (50 - len(ids))]
    peaks = []
    for number in range(2):
        (kernel,) = weights[f"CNN/W_cnn_{number}"]  # (span, character width, filters)
        spans = [characters[start : start + len(kernel)] for start in range(51 - len(kernel))]
        responses = [np.tensordot(span, kernel, 2) for span in spans]
        peaks.extend(np.max(responses, 0) + weights[f"CNN/b_cnn_{number}"])
    x = np.maximum(peaks, 0)
    gate = 1 / (1 + np.exp(-x @ weights["CNN_high_0/W_carry"] - weights["CNN_high_0/b_carry"]))
    changed = x @ weights["CNN_high_0/W_transform"] + weights["CNN_high_0/b_transform"]
    x = x + gate * (np.maximum(changed, 0) - x)
    return x @ weights["CNN_proj/W_proj"] + weights["CNN_proj/b_proj"]


def reference_lstm(weights, direction, layer, inputs, proj_clip):
    """torch's LSTM with a projection, given weights that are in TensorFlow's order of gates."""
    path = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
    matrix_and_bias = np.vstack([weights[f"{path}/W_0"], weights[f"{path}/B"]])
    input_gate, candidate, forget_gate, output_gate = np.split(matrix_and_bias, 4, axis=1)
    forget_gate[-1] += 1
    gates = torch.tensor(np.hstack([input_gate, forget_gate, candidate, output_gate]))
    cells, width = weights[f"{path}/W_P_0"].shape
    lstm = torch.nn.LSTM(width, cells, proj_size=width)
    lstm.load_state_dict(
        {
            "weight_ih_l0": gates[:width].T,
            "weight_hh_l0": gates[width:-1].T,
            "bias_ih_l0": gates[-1],
            "bias_hh_l0": torch.zeros(4 * cells),
            "weight_hr_l0": torch.tensor(weights[f"{path}/W_P_0"].T),
        }
    )
    outputs = []
    state = None
    for token in inputs:
        _, (output, cell) = lstm(token[None], state)
        if proj_clip:
            output = output.clamp(-proj_clip, proj_clip)
        state = output, cell
        outputs.append(output)
    return torch.cat(outputs)


def reference_layers(weights, sentence, proj_clip):
    spellings = [[256], *(word.encode() for word in sentence), [257]]
    tokens = torch.tensor(np.stack([reference_token(weights, s) for s in spellings])).float()
    directions = []
    for direction, inputs in enumerate([tokens, tokens.flip(0)]):
        first = reference_lstm(weights, direction, 0, inputs, proj_clip)
        second = first + reference_lstm(weights, direction, 1, first, proj_clip)
        directions.append(torch.stack([inputs, first, second]))
    forward, backward = directions
    return torch.cat([forward, backward.flip(1)], -1)[:, 1:-1]


@pytest.mark.filterwarnings("ignore:LSTM with projections")
@pytest.mark.parametrize("proj_clip", [None, 0.2])
@torch.no_grad()
def test_every_layer_matches_torchs_lstm_on_random_weights(tmp_path, proj_clip):
    files = random_elmo(tmp_path / "bilm", proj_clip=proj_clip)
    bilm = BiLM(files)
    found, _ = bilm(SENTENCES, bilm.zero_state())
    expected = [reference_layers(files.weights, sentence, proj_clip) for sentence in SENTENCES]
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=1e-4)


def test_the_cells_are_clipped(tmp_path):
    def largest_cell(name, **clips):
        files = random_elmo(tmp_path / name, **clips)
        bilm = BiLM(files)
        _, state = bilm(SENTENCES, bilm.zero_state())
        return state[..., : files.options.lstm.dim].abs().max()

    assert largest_cell("clipped", cell_clip=0.5) == 0.5 < largest_cell("free")


@pytest.fixture
def published(shared):
    return shared / "data/elmo-fixture"


def test_elmos_token_vectors_match_the_reference(published):
    special = {"<S>": [SENTENCE_START], "</S>": [SENTENCE_END]}
    words = (published / "vocab_test.txt").read_text("utf-8").split()
    bilm = BiLM(elmo_files.read_elmo(str(published)))
    found = bilm.token_vectors([special.get(word, word.encode()) for word in words])
    with h5py.File(published / "elmo_token_embeddings.hdf5") as file:
        np.testing.assert_allclose(found, file["embedding"][()], atol=1e-5)


def test_elmos_top_layer_matches_the_reference_along_each_stream(published):
    streams = json.loads((published / "sentences.json").read_text("utf-8"))
    bilm = BiLM(elmo_files.read_elmo(str(published)))
    state = bilm.zero_state()
    for number, sentences in enumerate(zip(*streams, strict=True)):
        layers, state = bilm([sentence.split() for sentence in sentences], state)
        for stream, found in enumerate(layers):
            with h5py.File(published / f"lm_embeddings_{stream}.hdf5") as file:
                expected = np.concatenate(file[str(number)][()], -1)
            np.testing.assert_allclose(found[-1], expected, atol=1e-5)
    assert number == 9
