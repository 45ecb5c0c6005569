"""From a checkpoint to a calibrated model that needs no torch."""

from pathlib import Path
from typing import TYPE_CHECKING

from wsdmeta.progress import Report, silent
from wsdmeta.system.extras import require
from wsdmeta.system.files import AnyPath, optional_path

if TYPE_CHECKING:
    from wsdmeta.exporting.model_folder import Exported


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
    from wsdmeta.exporting.model_folder import export_checkpoint

    folder = optional_path(data)
    return export_checkpoint(Path(checkpoint), Path(output), folder, force, report)
