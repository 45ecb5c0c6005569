"""The keys of a LEOPARD profile, beside those that every profile has."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from msgspec import field

from wsdmeta.reproduction.profile import FOLDER, Profile, Rule, require_known
from wsdmeta.spec.settings import Count, Whole


class LeopardRule(Rule, frozen=True, kw_only=True):
    tasks: list[str] | None = None


class LeopardProfile(Profile, frozen=True, kw_only=True):
    """Here `sizes` are the paper's k, the examples of each class.

    Attributes:
        tasks: the title of each, by its name.
        trained_as: for a method that trains no model of its own, the method whose model it uses.
    """

    folder: ClassVar[Path] = FOLDER / "leopard"

    tasks: dict[str, str] = field(default_factory=dict)
    samples: list[Whole] = field(default_factory=list)
    test_examples: Count | None = None
    trained_as: dict[str, str] = field(default_factory=dict)
    rules: Sequence[LeopardRule] = ()

    def check(self) -> None:
        super().check()
        self.check_names("task", self.tasks, (rule.tasks for rule in self.rules))
        sharing = [*self.trained_as, *self.trained_as.values()]
        require_known("method", sharing, self.methods, self.path)
