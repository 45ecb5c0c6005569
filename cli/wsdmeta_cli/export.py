"""wsdmeta export"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import printable

EXAMPLES = """\b
Examples:
  wsdmeta export runs/mine --output mine
  wsdmeta annotate corpus.jsonl --examples bank.csv --model mine"""


def export(
    checkpoint: Annotated[
        Path, Argument(metavar="RUN", help="A folder that `wsdmeta train` wrote.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="A new folder.")],
    data: options.Data = None,
    force: Annotated[bool, Option("--force", help="Replace an earlier export.")] = False,
) -> None:
    """Make a calibrated int8 ONNX model of a trained one."""
    with progress() as report:
        made = wsdmeta.export(checkpoint, output, data=data, force=force, report=report)
    print(printable(f"Wrote {output} ({made.bytes / 1e6:.1f} MB)."))
    print(
        f"Its vectors agree with torch's: mean cosine {made.agreement:.4f}, least {made.least:.4f}."
    )
