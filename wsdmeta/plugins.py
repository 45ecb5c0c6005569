"""What a method or an encoder in another package builds on. See docs/extending.md."""

from wsdmeta.encoders.base import Encoder, Features
from wsdmeta.example import Episode, Example
from wsdmeta.methods.base import Classifier, Method
from wsdmeta.methods.inner_loop import FineTuning, Head, InnerLoopSettings
from wsdmeta.spec.pieces import Pieces
from wsdmeta.spec.settings import EncoderSettings, MethodSettings

__all__ = [
    "Classifier",
    "Encoder",
    "EncoderSettings",
    "Episode",
    "Example",
    "Features",
    "FineTuning",
    "Head",
    "InnerLoopSettings",
    "Method",
    "MethodSettings",
    "Pieces",
]
