"""Learn a word's senses from a few examples, then tag every use of it.

The names here are the public interface; docs/python.md describes them. Most are imported when
first used, so that `wsdmeta --help` need not wait for ONNX Runtime.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from wsdmeta.errors import WsdmetaError, WsdmetaWarning
from wsdmeta.lexicography import NO_SENSE
from wsdmeta.prediction import DOUBTFUL_BELOW, NONE_BELOW, Prediction
from wsdmeta.progress import Report

# ONNX Runtime and the Hub client report usage unless these are set before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# For a model without safetensors, transformers would ask an outside service to convert it.
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"

if TYPE_CHECKING:
    from wsdmeta.classifier import Classified, TextClassifier
    from wsdmeta.datasets.fetch import Fetched, fetch
    from wsdmeta.disambiguator import Disambiguator
    from wsdmeta.inference.labels import Label
    from wsdmeta.integrations.lesk import lesk
    from wsdmeta.lexicography.abbreviations.glossary import Abbreviation, abbreviations
    from wsdmeta.lexicography.auditing import Audit
    from wsdmeta.lexicography.checking import Problem, WordCheck
    from wsdmeta.lexicography.discovery import Group
    from wsdmeta.lexicography.kwic import Concordance, concordance
    from wsdmeta.lexicography.prediction_scores import PredictionScore, score_predictions
    from wsdmeta.lexicography.reviewing import Question, Review
    from wsdmeta.lexicography.scores import Evaluation, Rejection, SenseScore, UntaughtSense
    from wsdmeta.lexicography.statistics.results import (
        Collocate,
        Comparison,
        Quotation,
        Share,
        Statistics,
        Subcorpus,
    )
    from wsdmeta.reproduction import reproduce_leopard, reproduce_wsd
    from wsdmeta.reproduction.outcomes import CellOutcome, Reproduction, TaskOutcome
    from wsdmeta.tagging.piped import piped_lines
    from wsdmeta.tagging.run import Summary
    from wsdmeta.training import export, train
    from wsdmeta.training.episode_folders import EpisodeCounts, make_episodes
    from wsdmeta.training.exporting import Exported as Exported
    from wsdmeta.training.state import History as History
    from wsdmeta.training.state import Validation as Validation
    from wsdmeta.wordnet.key_scores import KeyScore, score_keys
    from wsdmeta.wordnet.listing import WordNetSense, wordnet_senses

__version__ = "0.1.0"
__all__ = [
    "DOUBTFUL_BELOW",
    "NONE_BELOW",
    "NO_SENSE",
    "Abbreviation",
    "Audit",
    "CellOutcome",
    "Classified",
    "Collocate",
    "Comparison",
    "Concordance",
    "Disambiguator",
    "EpisodeCounts",
    "Evaluation",
    "Fetched",
    "Group",
    "KeyScore",
    "Label",
    "Prediction",
    "PredictionScore",
    "Problem",
    "Question",
    "Quotation",
    "Rejection",
    "Report",
    "Reproduction",
    "Review",
    "SenseScore",
    "Share",
    "Statistics",
    "Subcorpus",
    "Summary",
    "TaskOutcome",
    "TextClassifier",
    "UntaughtSense",
    "WordCheck",
    "WordNetSense",
    "WsdmetaError",
    "WsdmetaWarning",
    "abbreviations",
    "concordance",
    "export",
    "fetch",
    "lesk",
    "make_episodes",
    "piped_lines",
    "reproduce_leopard",
    "reproduce_wsd",
    "score_keys",
    "score_predictions",
    "train",
    "wordnet_senses",
]
_NAMES_BY_MODULE = {
    "classifier": ("Classified", "TextClassifier"),
    "datasets.fetch": ("Fetched", "fetch"),
    "disambiguator": ("Disambiguator",),
    "inference.labels": ("Label",),
    "integrations.lesk": ("lesk",),
    "lexicography.abbreviations.glossary": ("Abbreviation", "abbreviations"),
    "lexicography.auditing": ("Audit",),
    "lexicography.checking": ("Problem", "WordCheck"),
    "lexicography.discovery": ("Group",),
    "lexicography.kwic": ("Concordance", "concordance"),
    "lexicography.prediction_scores": ("PredictionScore", "score_predictions"),
    "lexicography.reviewing": ("Question", "Review"),
    "lexicography.scores": ("Evaluation", "Rejection", "SenseScore", "UntaughtSense"),
    "lexicography.statistics.results": (
        "Collocate",
        "Comparison",
        "Quotation",
        "Share",
        "Statistics",
        "Subcorpus",
    ),
    "reproduction": ("reproduce_leopard", "reproduce_wsd"),
    "reproduction.outcomes": ("CellOutcome", "Reproduction", "TaskOutcome"),
    "tagging.piped": ("piped_lines",),
    "tagging.run": ("Summary",),
    "training": ("export", "train"),
    "training.episode_folders": ("EpisodeCounts", "make_episodes"),
    "wordnet.key_scores": ("KeyScore", "score_keys"),
    "wordnet.listing": ("WordNetSense", "wordnet_senses"),
    # These import torch. They are not in `__all__`, so that `import *` works without it.
    "training.exporting": ("Exported",),
    "training.state": ("History", "Validation"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"wsdmeta.{module}"), name)
        raise AttributeError(f"module 'wsdmeta' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
