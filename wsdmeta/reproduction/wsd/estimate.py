"""How long a cell will take, from its profile's costs and a count of passes."""

from wsdmeta.methods.inner_loop import InnerLoopSettings
from wsdmeta.reproduction.profile import Cell, Profile

LOADING_SECONDS = 0.4
# The share of a pass that is spent going forward, and the passes in a second-order inner step.
FORWARD, SECOND_ORDER = 1 / 3, 3
# About how many test episodes SemCor gives; it gives 0.6 times as many for validation.
TEST_EPISODES, VALIDATION_SHARE = {4: 260, 8: 260, 16: 200, 32: 130}, 0.6


def seconds_for(cell: Cell, profile: Profile, *, cold: bool) -> float | None:
    """If it never stops early. `cold` says that it must fill the encoder's cache."""
    if not (cost := profile.costs.get(cell.encoder)):
        return None
    method, data, training = cell.recipe.method, cell.recipe.data, cell.recipe.training
    inner = to_train = 0
    if isinstance(method, InnerLoopSettings):
        inner = method.steps
        if method.kind != "nonepisodic":
            to_train = inner * (SECOND_ORDER if method.second_order else 1)
    every = TEST_EPISODES.get(cell.key.size, min(TEST_EPISODES.values()))
    validated = min(data.validation_episodes or every, VALIDATION_SHARE * every)
    validations = -(-training.steps // training.validate_every)
    scored = min(profile.test_episodes or every, every) + validations * validated
    passes = training.steps * training.episodes_per_step * (to_train + 2)
    passes += round(scored * (inner + 2 * FORWARD))
    each = cost.per_pass + cost.per_example * cell.key.size
    return LOADING_SECONDS + cold * cost.once + passes * each
