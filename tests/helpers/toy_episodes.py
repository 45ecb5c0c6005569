"""One toy word's uses as an episode, and the settings that the methods' tests share."""

from standins import toy_examples
from wsdmeta.example import Episode
from wsdmeta.methods.inner_loop import InnerLoopSettings
from wsdmeta.methods.nonepisodic import NonEpisodicSettings

USES = toy_examples("word0", each=3)
EPISODE = Episode("word0", tuple(x for n, x in enumerate(USES) if n % 3), tuple(USES[::3]))
LEARNERS = ["gru", "mlp", "transformer", "top layer"]
"""The keys of the `learners` fixture."""


def inner(kind, **changes):
    """The settings of a method with a short inner loop."""
    usual = {"steps": 2, "head_rate": 0.1, "learner_rate": 0.05}
    settings = NonEpisodicSettings if kind == "nonepisodic" else InnerLoopSettings
    return settings(kind=kind, **usual | changes)
