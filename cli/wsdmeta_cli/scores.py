"""An evaluation as tables for the terminal."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import wsdmeta
from wsdmeta_cli.terminal import print_table


def print_evaluation(score: "wsdmeta.Evaluation", of_texts: bool) -> None:
    taught = defaultdict(list)
    untaught = defaultdict(list)
    for sense in score.senses:
        taught[sense.word].append(sense)
    for other in score.untaught_senses:
        untaught[other.word].append(other)
    for word in sorted({*taught, *untaught}):
        _print_word(word, taught[word], untaught[word], "texts" if of_texts else "uses")
        print()
    _print_totals(score, of_texts)
    if score.rejection and score.suggested:
        print()
        _print_rejection(score.rejection, score.suggested, score.uses)


def _print_word(
    word: str,
    taught: "Sequence[wsdmeta.SenseScore]",
    untaught: "Sequence[wsdmeta.UntaughtSense]",
    uses: str,
) -> None:
    """Print a row for each gold sense: its figures, and then what its uses were taken for."""
    names = {name for s in taught for name in (s.sense, *s.answers)}
    names.update(name for s in untaught for name in s.answers)
    answers = sorted(names, key=lambda name: (name == wsdmeta.NO_SENSE, name))

    def confusion(counts: Mapping[str, int]) -> list[str]:
        return [f"{counts.get(answer, 0):,}" for answer in answers]

    rows = [[word, uses, "precision", "recall", "F1", *(f"as {answer}" for answer in answers)]]
    for s in taught:
        figures = (f"{figure:.3f}" for figure in (s.precision, s.recall, s.f1))
        rows.append([f"  {s.sense}", f"{s.uses:,}", *figures, *confusion(s.answers)])
    for other in untaught:
        name = f"  {other.sense} (untaught)"
        rows.append([name, f"{other.uses:,}", "-", "-", "-", *confusion(other.answers)])
    print_table(rows)


def print_prediction_score(score: "wsdmeta.PredictionScore") -> None:
    counts = ("episodes", f"{score.tasks:,}"), ("uses", f"{score.uses:,}")
    print_table([*_f1_rows(score), ("accuracy", f"{score.accuracy:.3f}"), *counts])


def _f1_rows(score: "wsdmeta.Evaluation | wsdmeta.PredictionScore") -> list[tuple[str, str]]:
    return [
        ("macro F1", f"{score.f1:.3f}"),
        ("  its 95% interval", f"{score.f1_low:.3f} to {score.f1_high:.3f}"),
    ]


def _print_totals(score: "wsdmeta.Evaluation", of_texts: bool) -> None:
    uses, senses = ("texts", "labels") if of_texts else ("uses", "senses")
    judged = sum(sense.uses for sense in score.untaught_senses)
    rows = _f1_rows(score)
    if judged:
        rows.append((f"macro F1 among taught {senses}", f"{score.f1_among_taught:.3f}"))
    rows += [
        (f"accuracy among taught {senses}" if judged else "accuracy", f"{score.accuracy:.3f}"),
        ("calibration error", f"{score.ece:.3f}"),
        ("wrongly flagged none", f"{score.false_none:.3f}"),
    ]
    if not of_texts:
        rows.append(("words or episodes", f"{score.tasks:,}"))
    rows.append((f"{uses} of taught {senses}", f"{score.uses:,}"))
    rows.append((f"{uses} of untaught {senses}", f"{judged:,}"))
    if unscored := score.untaught - judged:
        rows.append((f"{uses} with nothing to learn from, not scored", f"{unscored:,}"))
    print_table(rows)


def _print_rejection(in_use: "wsdmeta.Rejection", best: "wsdmeta.Rejection", uses: int) -> None:
    shown = {"in use, and best": in_use} if best == in_use else {"in use": in_use, "best": best}
    rows = [["", "--none-below", "untaught, caught", "taught, lost", "macro F1"]]
    for name, r in shown.items():
        caught = f"{r.caught:,} of {r.untaught:,}"
        rows.append([name, f"{r.none_below:.2f}", caught, f"{r.lost:,} of {uses:,}", f"{r.f1:.3f}"])
    print_table(rows)
