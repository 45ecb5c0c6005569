import pytest
import torch

from standins import save_encoder, toy_examples
from wsdmeta.encoders.hub import layer_list, load_pretrained
from wsdmeta.encoders.pruning import prune_feed_forward
from wsdmeta.encoders.reader_layer import LayerParts
from wsdmeta.encoders.readers import ReaderEncoder
from wsdmeta.errors import WsdmetaError
from wsdmeta.example import Example
from wsdmeta.spec.settings import ReaderSettings

SIZES = {"hidden_size": 32, "intermediate_size": 64, "initializer_range": 0.3}


def base_with_biases(folder, architecture):
    """A new model's biases are all zero, which would hide any mistake in folding them."""
    model = load_pretrained(str(save_encoder(folder, architecture, **SIZES)), None).model
    generator = torch.Generator().manual_seed(0)
    for name, parameter in model.named_parameters():
        if name.endswith(".bias"):
            parameter.data.normal_(std=0.3, generator=generator)
    model.save_pretrained(folder)
    return model


def readers(base, **settings):
    return ReaderEncoder(ReaderSettings(base=str(base), full_layers=1, readers=1, **settings))


@pytest.mark.parametrize("architecture", ["bert", "mpnet", "roberta"])
@torch.no_grad()
def test_an_untrained_reader_gives_what_the_whole_layer_gives_there(tmp_path, architecture):
    model = base_with_biases(tmp_path, architecture)
    encoder = readers(tmp_path)
    examples = toy_examples("word0", 2)
    for example, vector in zip(examples, encoder.encode(examples), strict=True):
        window = encoder.cut(example)
        expected = model(input_ids=torch.tensor([window.tokens]))[0][0, window.first]
        assert torch.allclose(vector, expected, atol=1e-4)


@torch.no_grad()
def test_padding_changes_no_vector(tmp_path):
    base_with_biases(tmp_path, "mpnet")
    encoder = readers(tmp_path)
    examples = [Example("xyz cue0", (0, 3)), Example("filler1 filler2 cue1 word0 cue2", (21, 26))]
    alone = torch.cat([encoder.encode([example]) for example in examples])
    assert torch.allclose(encoder.encode(examples), alone, atol=1e-4)


@torch.no_grad()
def test_pruning_drops_the_units_whose_output_never_varies_and_changes_nothing(tmp_path):
    model = base_with_biases(tmp_path, "bert")
    layers = list(layer_list(model))
    for layer in layers:
        LayerParts.of(layer).expand.weight[::2] = 0
    ids = torch.tensor([[2, 7, 9, 30, 3]])
    before = model(input_ids=ids)[0]
    prune_feed_forward(model, layers, 32)
    assert LayerParts.of(layers[0]).contract.weight.shape == (32, 32)
    assert torch.allclose(model(input_ids=ids)[0], before, atol=1e-4)


def test_a_base_that_is_too_shallow_or_of_another_shape_is_refused(tiny_base, tmp_path):
    with pytest.raises(WsdmetaError, match="full_layers \\+ readers <= 2"):
        ReaderEncoder(ReaderSettings(base=str(tiny_base)))
    save_encoder(tmp_path, "albert", **SIZES)
    with pytest.raises(WsdmetaError, match="cannot become readers"):
        readers(tmp_path)
