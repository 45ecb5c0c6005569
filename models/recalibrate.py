"""Fit a shipped model's `confidence` and `fit` again, without training it.

    python models/recalibrate.py accurate [--data DIR]

Run it after a change to the scoring, or to the weights under [export.topic] in the model's recipe.
"""

import argparse
import sys
from pathlib import Path

import wsdmeta_models
from wsdmeta.errors import WsdmetaError
from wsdmeta.exporting.model_folder import recalibrate
from wsdmeta.training.recipe import read_recipe
from wsdmeta_cli.progress import progress


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("name", choices=wsdmeta_models.NAMES)
    parser.add_argument("--data", type=Path, help="by default, where `wsdmeta data fetch` saves")
    options = parser.parse_args()
    recipe = read_recipe(Path(__file__).with_name("recipes") / f"{options.name}.toml")
    with progress() as report:
        recalibrate(wsdmeta_models.FOLDER / options.name, recipe, options.data, report)


if __name__ == "__main__":
    try:
        main()
    except WsdmetaError as error:
        sys.exit(f"error: {error.with_flags}")
