"""Spare `--wordnet` a third of its start-up time, on machines that also have torch."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec


def keep_torch_from_spacy(wordnet: bool) -> bool:
    """spaCy's thinc imports torch if it can, though the small pipeline never uses it.

    The library cannot do this itself, since its caller may go on to load a pipeline that does.
    """
    if wordnet and _uses_small_pipeline() and "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]  # makes `import torch` fail
        try:
            import_module("thinc.compat")
        finally:
            del sys.modules["torch"]
    return wordnet


def _uses_small_pipeline() -> bool:
    return not os.environ.get("WSDMETA_SPACY") and all(map(find_spec, ("thinc", "en_core_web_sm")))
