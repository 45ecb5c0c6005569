"""Meta-training. The entry point imports torch only once it knows that it is there."""

from pathlib import Path
from typing import TYPE_CHECKING

from wsdmeta.progress import Report, silent
from wsdmeta.system.extras import require
from wsdmeta.system.files import AnyPath, optional_path

if TYPE_CHECKING:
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

    folder = optional_path(data)
    return meta_train(settings, Path(output), data=folder, device=device, report=report)
