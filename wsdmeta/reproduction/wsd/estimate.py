"""How long a cell will take, from its profile's costs and a count of passes."""

import math

from wsdmeta.methods.inner_loop import InnerLoopSettings
from wsdmeta.reproduction.wsd.cells import Cell
from wsdmeta.reproduction.wsd.profile import WsdProfile
from wsdmeta.spec.kinds import class_of
from wsdmeta.spec.settings import MethodSettings

LOADING_SECONDS = 0.4
FORWARD_SHARE = 1 / 3
"""The share of a pass that is spent going forward."""
SECOND_ORDER_PASSES = 3
"""What an inner step costs in second order."""
TEST_EPISODES = {4: 260, 8: 260, 16: 200, 32: 130}
"""About how many SemCor gives, by support size."""
VALIDATION_SHARE = 0.6
"""SemCor's validation episodes, as a share of its test episodes."""


def seconds_for(cell: Cell, profile: WsdProfile, *, fills_cache: bool) -> float | None:
    """The time if training never stops early, or None if the profile has no cost to go by."""
    cost = profile.costs.get(cell.encoder)
    if not cost:
        return None
    method = cell.recipe.method
    training = cell.recipe.training
    inner_steps = method.steps if isinstance(method, InnerLoopSettings) else 0
    # Beside its inner loop, an episode takes one pass for the support and one for the query.
    passes = training.steps * training.episodes_per_step * (_inner_passes_in_training(method) + 2)
    passes += round(_scored_episodes(cell, profile) * (inner_steps + 2 * FORWARD_SHARE))
    seconds_a_pass = cost.per_pass + cost.per_example * cell.key.size
    start = LOADING_SECONDS + (cost.once if fills_cache else 0)
    return start + passes * seconds_a_pass


def _inner_passes_in_training(method: MethodSettings) -> int:
    if not isinstance(method, InnerLoopSettings):
        return 0
    if not class_of("method", method.kind).adapts_in_training:
        return 0
    return method.steps * (SECOND_ORDER_PASSES if method.second_order else 1)


def _scored_episodes(cell: Cell, profile: WsdProfile) -> float:
    """Those of the test, and of every validation."""
    training = cell.recipe.training
    available = TEST_EPISODES.get(cell.key.size, min(TEST_EPISODES.values()))
    tested = min(profile.test_episodes or available, available)
    validated = min(cell.recipe.data.validation_episodes or available, VALIDATION_SHARE * available)
    return tested + math.ceil(training.steps / training.validate_every) * validated
