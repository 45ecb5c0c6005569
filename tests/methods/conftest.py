import pytest
from msgspec.structs import replace

from standins import CUES, FILLERS, WORDS
from wsdmeta.encoders.elmo import ElmoSettings
from wsdmeta.encoders.glove import GloveSettings
from wsdmeta.encoders.pooled import PooledSettings
from wsdmeta.reproduction import standins
from wsdmeta.spec.settings import TransformerSettings


@pytest.fixture(scope="session")
def learners(tmp_path_factory, tiny_base):
    folder = tmp_path_factory.mktemp("learners")
    standins.write_vectors(folder / "vectors.txt", CUES + FILLERS + WORDS)
    standins.write_bilm(folder / "bilm")
    bert = TransformerSettings(base=str(tiny_base), projection=16)
    return {
        "gru": GloveSettings(kind="glove", base=str(folder / "vectors.txt"), hidden=16),
        "mlp": ElmoSettings(kind="elmo", base=str(folder / "bilm"), projection=32),
        "transformer": replace(bert, train_embeddings=True),
        "top layer": replace(bert, frozen_layers=1),
    }


@pytest.fixture
def pooled_encoder(tiny_base):
    return PooledSettings(base=str(tiny_base), train_embeddings=True, pooling="mean")
