"""Turn a command's answers into the figures that docs/results.md defines."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from scorer.running import Answer
from wsdmeta.example import Episode
from wsdmeta.metrics import calibration_error, macro_f1


def score(episodes: Sequence[Episode], answers: Sequence[Answer]) -> dict[str, float]:
    """The figures, to three decimals. Uses of untaught senses count only towards `none_*`."""
    supported = {(episode.name, use.label) for episode in episodes for use in episode.support}
    taught = [answer for answer in answers if (answer.episode, answer.gold) in supported]
    untaught = [answer for answer in answers if (answer.episode, answer.gold) not in supported]
    figures = {
        "episodes": len(episodes),
        "f1": mean_f1(taught),
        "ece": calibration_error((a.confidence, a.sense == a.gold) for a in taught if a.has_sense),
        "false_none": _share_flagged_none(taught),
    }
    if untaught:
        figures["none_auroc"] = auroc([a.fit for a in taught], [a.fit for a in untaught])
        figures["none_recall"] = _share_flagged_none(untaught)
    return {name: round(value, 3) for name, value in figures.items()}


def auroc(positives: Sequence[float], negatives: Sequence[float]) -> float:
    """The chance that a random positive is above a random negative. A tie counts as half."""
    ranked = sorted(negatives)
    beaten = ((bisect_left(ranked, value) + bisect_right(ranked, value)) / 2 for value in positives)
    return fmean(beaten) / len(ranked)


def mean_f1(answers: Sequence[Answer]) -> float:
    by_episode = defaultdict(list)
    for answer in answers:
        by_episode[answer.episode].append(answer)
    return fmean(
        macro_f1([answer.gold for answer in group], [answer.sense for answer in group])
        for group in by_episode.values()
    )


def _share_flagged_none(answers: Sequence[Answer]) -> float:
    return fmean(answer.flag == "none" for answer in answers)
