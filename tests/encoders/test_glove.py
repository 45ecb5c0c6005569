import torch

from standins import CUES, FILLERS, toy_examples
from wsdmeta.encoders.glove import GloveEncoder, GloveSettings
from wsdmeta.reproduction import standins

USES = toy_examples("word0", each=2)


@torch.no_grad()
def test_the_two_half_passes_equal_a_bidirectional_gru(tmp_path):
    standins.write_vectors(tmp_path / "v.txt", [*CUES, *FILLERS, "word0"])
    encoder = GloveEncoder(GloveSettings(kind="glove", base=str(tmp_path / "v.txt"), hidden=8))
    gru = torch.nn.GRU(standins.WIDTH, 8, bidirectional=True)
    backward = {f"{name}_reverse": w for name, w in encoder.leftward.state_dict().items()}
    gru.load_state_dict(encoder.rightward.state_dict() | backward)
    outputs = torch.cat([gru(f.states)[0][f.target] for f in encoder.prepare(USES)])
    torch.testing.assert_close(encoder.encode(USES), encoder.projection(outputs.tanh()).tanh())
