"""models/results/shipped.json: one record for each model, suite and size.

A record's `fingerprint` identifies the model files that were measured.
"""

import json
from pathlib import Path
from typing import Any

import wsdmeta_models
from wsdmeta.spec.manifest import CONFIG
from wsdmeta.system.files import sha256, write_text
from wsdmeta.tagging.options import ENGLISH_MODELS
from wsdmeta.wordnet import weights

ROOT = Path(__file__).resolve().parent.parent
RESULTS = Path("models/results/shipped.json")
FORMAT_VERSION = 1
BASELINE = "baseline"
MODELS = (*wsdmeta_models.NAMES, BASELINE)

Record = dict[str, Any]


def fingerprint(model: str) -> str:
    """A model's config holds its calibration and the checksums of its files, so it is enough.

    The dictionary's weights also decide the fit of the English models.
    """
    if model == BASELINE:
        return "frozen BERT"
    own = sha256(wsdmeta_models.FOLDER / model / CONFIG)[:12]
    return f"{own} {sha256(weights.SHIPPED)[:12]}" if model in ENGLISH_MODELS else own


def read_records(root: Path) -> list[Record]:
    records: list[Record] = json.loads((root / RESULTS).read_text(encoding="utf-8"))
    return records


def write_records(root: Path, records: list[Record]) -> None:
    """Write one record a line, in a fixed order, so that a diff shows what changed."""
    ordered = sorted(
        records, key=lambda r: (MODELS.index(r["model"]), r["suite"], r.get("size", 0))
    )
    write_text(root / RESULTS, "[\n" + ",\n".join(map(json.dumps, ordered)) + "\n]\n")
