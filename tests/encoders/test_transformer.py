import pytest
import torch
import transformers

from standins import save_encoder, toy_examples
from wsdmeta.encoders.transformer import TransformerEncoder
from wsdmeta.example import Example
from wsdmeta.spec.settings import TransformerSettings

USES = toy_examples("word0", each=2)


@pytest.mark.parametrize(
    "architecture", ["bert", "mpnet", "roberta", "distilbert", "deberta-v2", "electra"]
)
@torch.no_grad()
def test_two_cached_stages_equal_one_pass_of_the_plain_model(tmp_path, architecture):

    base = save_encoder(tmp_path, architecture)
    encoder = TransformerEncoder(
        TransformerSettings(base=str(base), frozen_layers=1, adapter_rank=2)
    )
    plain = transformers.AutoModel.from_pretrained(base)
    examples = [*USES[:2], Example("word1", (0, 5))]
    expected = [
        plain(torch.tensor([p.tokens]))[0][0, p.first : p.last].mean(0)
        for p in map(encoder.windower.cut, examples)
    ]
    for _ in range(2):
        torch.testing.assert_close(
            encoder.encode(examples), torch.stack(expected), atol=1e-4, rtol=0
        )


@pytest.mark.parametrize("architecture", ["bert", "roberta"])
@pytest.mark.parametrize(("shortcut", "frozen"), [("_targets_only", 1), ("_packed", 0)])
def test_a_faster_way_has_the_plain_models_gradients(tmp_path, architecture, shortcut, frozen):
    base = save_encoder(tmp_path, architecture)
    settings = TransformerSettings(
        base=str(base), frozen_layers=frozen, train_embeddings=not frozen
    )
    encoder = TransformerEncoder(settings)
    assert getattr(encoder, shortcut)
    weights = list(encoder.adaptable(None).values())
    found = []
    for weight in weights:
        weight.data += 0.2 * torch.randn(weight.shape, generator=torch.Generator().manual_seed(0))
    for is_on in (True, False):
        setattr(encoder, shortcut, is_on)
        vectors = encoder.encode([*USES, Example("a target of many pieces", (2, 8))])
        gradients = torch.autograd.grad(vectors.sin().sum(), weights, materialize_grads=True)
        found.append((vectors, gradients))
    torch.testing.assert_close(*found, atol=1e-4, rtol=1e-3)
