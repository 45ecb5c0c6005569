import pytest
import torch
import transformers

from standins import FILLERS
from wsdmeta.encoders.pooled import PooledEncoder, PooledSettings
from wsdmeta.example import Example


@pytest.mark.parametrize("frozen_layers", [0, 1])
def test_the_pooled_encoder_is_berts_own_pooler_output(tiny_base, frozen_layers):
    settings = PooledSettings(base=str(tiny_base), window=12, frozen_layers=frozen_layers)
    long = " ".join(FILLERS)
    pairs = [("cue0 cue1", None), ("cue0", "filler1 filler2"), (long, "cue2"), ("cue2", long)]
    found = PooledEncoder(settings).encode([Example(a, second_text=b) for a, b in pairs])
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_base)
    model = transformers.AutoModel.from_pretrained(tiny_base).eval()
    for vector, pair in zip(found, pairs, strict=True):
        inputs = tokenizer(*pair, truncation=True, max_length=12, return_tensors="pt")
        torch.testing.assert_close(vector, model(**inputs).pooler_output[0])
