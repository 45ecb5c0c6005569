"""The accuracy of `classify` on LEOPARD's tasks.

python benchmarks/classifying.py [--model NAME] [--shots K ...] [--texts N] [--data DIR]
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean

import wsdmeta
from wsdmeta.datasets.leopard import Unavailable, read_part
from wsdmeta.datasets.locations import data_folder
from wsdmeta.example import Example

SHOTS = (4, 16)
SAMPLES = (1, 2, 3)  # one task's sample 0 is empty
TEST_TEXTS = 200


def text_of(example: Example) -> str | tuple[str, str]:
    return example.text if example.second_text is None else (example.text, example.second_text)


def answers(model: str | None, support: Sequence[Example], test: Sequence[Example]) -> list[str]:
    classifier = wsdmeta.TextClassifier.load(model, threads=1)
    for example in support:
        classifier.teach({str(example.label): [text_of(example)]})
    return [classifier.predict(text_of(example)).predicted for example in test]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model")
    parser.add_argument("--shots", type=int, nargs="+", default=SHOTS, choices=(4, 8, 16))
    parser.add_argument("--texts", type=int, default=TEST_TEXTS, help="To test on, of each task.")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--answers", type=Path, help="Keep every answer, to compare two runs.")
    options = parser.parse_args()
    given = {}
    accuracies = defaultdict(list)
    for task in sorted(path.name for path in (data_folder(options.data) / "leopard").iterdir()):
        try:
            test = read_part(options.data, task, "eval")
        except Unavailable:
            continue
        test = Random(0).sample(test, min(len(test), options.texts))
        for shots in options.shots:
            right = []
            for sample in SAMPLES:
                support = read_part(options.data, task, f"train_{sample}_{shots}")
                labels = given[f"{task} {shots} {sample}"] = answers(options.model, support, test)
                right += [x.label == label for x, label in zip(test, labels, strict=True)]
            accuracies[shots].append(fmean(right))
            print(f"{task}, {shots} a label: {fmean(right):.1%}", flush=True)
    for shots, each in accuracies.items():
        print(f"mean of {len(each)} tasks, {shots} a label: {fmean(each):.2%}")
    if options.answers:
        options.answers.write_text(json.dumps(given))


if __name__ == "__main__":
    main()
