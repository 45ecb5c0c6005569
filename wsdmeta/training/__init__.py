"""Meta-training and export. The two entry points import torch only once they know it is there."""

from pathlib import Path
from typing import TYPE_CHECKING

from wsdmeta.progress import Report, silent
from wsdmeta.system.extras import require
from wsdmeta.system.files import AnyPath

if TYPE_CHECKING:
    from wsdmeta.training.exporting import Exported
    from wsdmeta.training.state import History


def train(
    recipe: AnyPath,
    output: AnyPath,
    *,
    data: AnyPath | None = None,
    device: str = "auto",
    report: Report = silent,
) -> "History":
    """Meta-train by a recipe into the folder `output`, or go on with the run that it holds."""
    require("train", "training")
    from wsdmeta.training.recipe import read_recipe

    settings = read_recipe(Path(recipe))  # a mistake in it is reported before the slow import
    from wsdmeta.training.loop import meta_train

    folder = None if data is None else Path(data)
    return meta_train(settings, Path(output), data=folder, device=device, report=report)


def export(
    checkpoint: AnyPath,
    output: AnyPath,
    *,
    data: AnyPath | None = None,
    force: bool = False,
    report: Report = silent,
) -> "Exported":
    """Make a calibrated int8 ONNX model from a trained one, and check that the two agree."""
    require("train", "exporting")
    from wsdmeta.training.exporting import export_checkpoint

    folder = None if data is None else Path(data)
    return export_checkpoint(Path(checkpoint), Path(output), folder, force, report)
