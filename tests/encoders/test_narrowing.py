"""Narrowing is checked against the pretrained model's own code, with masks in place of budgets."""

import pytest
import torch

from standins import save_encoder
from wsdmeta.encoders.hub import layer_list, load_pretrained
from wsdmeta.encoders.narrowing import NarrowedTransformer, measure_drift
from wsdmeta.errors import WsdmetaError

SIZES = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "initializer_range": 0.3,
    "num_hidden_layers": 4,
}
PIECES = 14
TARGET = slice(5, 7)


def model_with_biases(folder, architecture):
    """A new model's biases are all zero, which would hide a mistake in them."""
    model = load_pretrained(str(save_encoder(folder, architecture, **SIZES)), None).model
    model.set_attn_implementation("eager")
    generator = torch.Generator().manual_seed(0)
    for name, parameter in model.named_parameters():
        if name.endswith(".bias"):
            parameter.data.normal_(std=0.3, generator=generator)
    return model.requires_grad_(False)


@pytest.fixture(scope="module", params=["bert", "mpnet", "roberta"])
def model(request, tmp_path_factory):
    return model_with_biases(tmp_path_factory.mktemp("base"), request.param)


def texts(count, seed=0):
    return torch.randint(5, 90, (count, PIECES), generator=torch.Generator().manual_seed(seed))


def on_the_target():
    focus = torch.zeros(1, PIECES)
    focus[0, TARGET] = 0.5
    return focus


def narrowed(model, layers):
    return NarrowedTransformer(model, measure_drift(model, layers, texts(3, seed=1).tolist()))


def by_masking(model, ids, drift, budgets):
    """Every layer runs in full, by its own code. Returns the last states, and the pieces read."""
    states = model.embeddings(input_ids=ids)
    more = {}
    if model.config.model_type == "mpnet":
        more = {"position_bias": model.encoder.compute_position_bias(states)}
    full_layers = len(layer_list(model)) - len(budgets)
    plan = [(PIECES, PIECES)] * full_layers + budgets
    scores = torch.zeros(PIECES)
    read = list(range(PIECES))
    for number, (layer, (count, kept)) in enumerate(zip(layer_list(model), plan, strict=True)):
        read = sorted(read, key=lambda i: (i not in range(PIECES)[TARGET], -scores[i]))[:kept]
        mask = torch.full((1, 1, 1, PIECES), -torch.inf)
        mask[..., read] = 0
        attention = layer.attention(states, attention_mask=mask, output_attentions=True, **more)[1]
        output = layer(states, attention_mask=mask, **more)
        output = output[0] if isinstance(output, tuple) else output
        if number >= full_layers:
            states = states + drift[number - full_layers]
        states[:, read[:count]] = output[:, read[:count]]
        scores = scores / 2 + attention[0, :, TARGET].mean((0, 1))
    return states[0], read


def test_with_budgets_of_every_piece_it_is_the_pretrained_model(model):
    ids = texts(2)
    focus = on_the_target().expand(2, -1)
    budgets = torch.full((3, 2), PIECES)
    places, states, mean = narrowed(model, 3).read(ids, torch.arange(2), focus, budgets)
    expected = model(input_ids=ids)[0]
    assert torch.allclose(states, expected.take_along_dim(places[..., None], 1), atol=1e-4)
    assert torch.allclose(mean, expected.mean(1), atol=1e-4)


@pytest.mark.parametrize("budgets", [[(8, 12), (4, 9), (2, 5)], [(2, PIECES), (2, PIECES)]])
def test_a_layer_updates_and_reads_the_pieces_that_the_target_has_attended_to_most(model, budgets):
    network = narrowed(model, len(budgets))
    for ids in texts(5).split(1):
        expected, read = by_masking(model, ids, network.drift, budgets)
        owners = torch.tensor([0])
        places, states, mean = network.read(ids, owners, on_the_target(), torch.tensor(budgets))
        assert sorted(places[0].tolist()) == sorted(read)
        assert torch.allclose(states[0], expected[places[0]], atol=1e-4)
        assert torch.allclose(mean[0], expected.mean(0), atol=1e-4)
        assert not torch.allclose(expected[TARGET], model(input_ids=ids)[0][0, TARGET], atol=1e-2)


def test_the_drift_keeps_the_mean_state_of_the_text_that_it_was_measured_on(model):
    ids = texts(4)
    states = model(input_ids=ids, output_hidden_states=True).hidden_states
    drifted = states[2] + measure_drift(model, 2, ids.tolist()).sum(0)
    assert torch.allclose(drifted[:, 1:-1].mean((0, 1)), states[4][:, 1:-1].mean((0, 1)), atol=1e-4)


def test_too_many_budgets_or_layers_of_another_shape_are_refused(tiny_base, tmp_path):
    with pytest.raises(WsdmetaError, match="at most 1 budgets"):
        measure_drift(load_pretrained(str(tiny_base), None).model, 2, [])
    with pytest.raises(WsdmetaError, match="albert model cannot be narrowed"):
        measure_drift(model_with_biases(tmp_path, "albert"), 1, [])
