"""wsdmeta train"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import wsdmeta
from wsdmeta_cli import options
from wsdmeta_cli.export import export
from wsdmeta_cli.progress import progress
from wsdmeta_cli.terminal import printable

EXAMPLES = """\b
Examples:
  wsdmeta train models/recipes/default.toml
  wsdmeta train mine.toml --output runs/mine --device cuda
  wsdmeta train adapt.toml --export mine"""


def train(
    recipe: Annotated[Path, Argument(metavar="RECIPE", help="A TOML file; see docs/recipes.md.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="By default, runs/RECIPE.")
    ] = None,
    exported: Annotated[
        Path | None,
        Option("--export", metavar="DIR", help="Then export the model to this new folder."),
    ] = None,
    data: options.Data = None,
    device: options.TrainingDevice = "auto",
) -> None:
    """Meta-train a model. Run it again to resume after a kill."""
    output = output or Path("runs", recipe.stem)
    with progress() as report:
        run = wsdmeta.train(recipe, output, data=data, device=device, report=report)
    for validation in run.validations:
        print(f"step {validation.step:,}: validation F1 {validation.f1:.3f}")
    if run.step:
        print(f"Trained on {run.episodes_a_second:,.1f} episodes a second.")
    if run.step < run.recipe.training.steps:
        print("Stopped early, since validation no longer improved.")
    best_step = run.best.step if run.best else 0
    print(printable(f"The model of step {best_step:,} is in {output}."))
    if exported:
        export(output, exported, data)
