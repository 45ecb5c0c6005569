"""Score LEOPARD on training samples alone, so that no test file guides its settings.

    python benchmarks/leopard_choices.py FOLDER [--steps 8 64] [--all-labels]

The `cpu` profile's LEOPARD is trained in FOLDER, unless it is there already.

Each of the nine tasks of unseen kinds is learned from four samples at k = 4, none of which the
`cpu` profile reports, and is scored on up to 200 texts of the task's other samples.
"""

import argparse
from pathlib import Path
from random import Random
from statistics import fmean

from msgspec.structs import replace

from wsdmeta.datasets.leopard import read_part, training_pool
from wsdmeta.datasets.tagged_sentences import sample_up_to
from wsdmeta.encoders.devices import bfloat16_mode, has_bfloat16
from wsdmeta.methods.base import Method
from wsdmeta.methods.checkpoint import build_method, load_weights
from wsdmeta.methods.tuning import Stage
from wsdmeta.reproduction.leopard.profile import LeopardProfile
from wsdmeta.reproduction.profile import read_profile
from wsdmeta.spec.manifest import read_manifest
from wsdmeta.training.loop import meta_train

TASKS = (
    *("conll", "restaurant", "airline", "disaster", "rating_books", "rating_dvd"),
    *("political_bias", "political_audience", "political_message"),
)
SAMPLES = (6, 7, 8, 9)
QUERIES = 200


def accuracy(method: Method, data: Path | None, task: str, sample: int) -> float:
    support = read_part(data, task, f"train_{sample}_4")
    others = [x for x in dict.fromkeys(training_pool(data, task).examples) if x not in support]
    queries = sample_up_to(others, QUERIES, Random(0))
    with bfloat16_mode(method.device, has_bfloat16(method.device)):
        predicted = method.adapt(support).predict(queries)
    return 100 * fmean(x.label == label for x, label in zip(queries, predicted, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("model", type=Path)
    parser.add_argument("--steps", type=int, nargs="+", default=[8], help="for each class")
    parser.add_argument("--data", type=Path, help="by default, where `wsdmeta data fetch` saves")
    parser.add_argument("--all-labels", action="store_true", help="train on whole tasks, not pairs")
    given = parser.parse_args()
    changes = {"data": {"label_pairs": not given.all_labels}}
    profile = read_profile("cpu", LeopardProfile)
    recipe = profile.recipe(changes, methods="leopard", tasks=None, sizes=None)
    meta_train(recipe, given.model, data=given.data)
    manifest = read_manifest(given.model)
    for steps in given.steps:
        settings = replace(manifest.method, tuning=(Stage(shots=4, steps=steps, batch=2),))
        method = build_method(manifest.encoder, settings)
        load_weights(method, given.model)
        means = {x: fmean(accuracy(method, given.data, x, n) for n in SAMPLES) for x in TASKS}
        each = ", ".join(f"{task} {mean:.1f}" for task, mean in means.items())
        print(f"{steps} steps: {fmean(means.values()):.1f} ({each})", flush=True)


if __name__ == "__main__":
    main()
