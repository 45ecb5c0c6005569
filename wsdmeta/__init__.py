"""Learn a word's senses from a few examples, then tag every use of it.

The names in __init__.pyi are the public interface, which docs/python.md describes. Each is
imported when it is first used, so that `wsdmeta --help` need not wait for ONNX Runtime.
"""

import os

import lazy_loader

# ONNX Runtime and the Hub client report usage unless these are set before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# For a model without safetensors, transformers would ask an outside service to convert it.
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"

__version__ = "0.2.0"
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
# These import torch, and `import *` must work without it.
__all__ = [name for name in _names if name not in ("Exported", "History", "Validation")]
