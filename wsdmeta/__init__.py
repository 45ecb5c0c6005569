"""Learn a word's senses from a few examples, then tag every use of it.

The names in `__all__` are the public interface; docs/python.md describes them. Each is imported
when first used, so that `wsdmeta --help` need not wait for ONNX Runtime.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from wsdmeta.errors import WsdmetaError, WsdmetaWarning
from wsdmeta.prediction import DOUBTFUL_BELOW, NONE_BELOW, Prediction

# ONNX Runtime and the Hub client report usage unless these are set before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

if TYPE_CHECKING:
    from wsdmeta.classifier import TextClassifier
    from wsdmeta.datasets.fetch import fetch
    from wsdmeta.datasets.protocol import make_episodes
    from wsdmeta.disambiguator import Disambiguator
    from wsdmeta.integrations.lesk import lesk
    from wsdmeta.reproduction import reproduce_leopard, reproduce_wsd
    from wsdmeta.training import export, train
    from wsdmeta.wordnet.key_scores import score_keys
    from wsdmeta.wordnet.listing import wordnet_senses

__version__ = "0.1.0"
__all__ = [
    "DOUBTFUL_BELOW",
    "NONE_BELOW",
    "Disambiguator",
    "Prediction",
    "TextClassifier",
    "WsdmetaError",
    "WsdmetaWarning",
    "export",
    "fetch",
    "lesk",
    "make_episodes",
    "reproduce_leopard",
    "reproduce_wsd",
    "score_keys",
    "train",
    "wordnet_senses",
]
_HOMES = {
    "Disambiguator": "disambiguator",
    "TextClassifier": "classifier",
    "export": "training",
    "fetch": "datasets.fetch",
    "lesk": "integrations.lesk",
    "make_episodes": "datasets.protocol",
    "reproduce_leopard": "reproduction",
    "reproduce_wsd": "reproduction",
    "score_keys": "wordnet.key_scores",
    "train": "training",
    "wordnet_senses": "wordnet.listing",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'wsdmeta' has no attribute {name!r}")
        return getattr(import_module(f"wsdmeta.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
