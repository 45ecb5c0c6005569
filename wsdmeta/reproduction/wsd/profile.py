"""The keys of a WSD profile, beside those that every profile has."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from msgspec import field

from wsdmeta.reproduction.profile import FOLDER, Profile, Rule, Values
from wsdmeta.spec.settings import Count, NotNegative, Settings, Whole

SPACY = "spacy"
"""The name of the GRU where it reads the vectors of a spaCy package, which are not GloVe."""


class Cost(Settings, frozen=True, kw_only=True):
    """An encoder's time, in seconds on one core.

    Attributes:
        per_pass: for one pass forward and back.
        per_example: what each example adds to a pass.
        once: for filling the encoder's cache.
    """

    per_pass: NotNegative
    per_example: NotNegative
    once: NotNegative = 0.0


class WsdRule(Rule, frozen=True, kw_only=True):
    """`most_seeds` gives its cells only the first few of the profile's seeds."""

    encoders: list[str] | None = None
    most_seeds: Count | None = None


class WsdProfile(Profile, frozen=True, kw_only=True):
    """`encoders` gives the title of each by its name, and `costs` its time."""

    folder: ClassVar[Path] = FOLDER

    seeds: list[Whole] = field(default_factory=list)
    test_episodes: Count | None = None
    encoders: dict[str, str] = field(default_factory=dict)
    costs: dict[str, Cost] = field(default_factory=dict)
    rules: Sequence[WsdRule] = ()

    def check(self) -> None:
        self.check_names("encoder", self.encoders, (rule.encoders for rule in self.rules))
        super().check()

    def seeds_at(self, **place: str | int) -> list[int]:
        """The seeds that a setting is run with, unless the user names others."""
        limits = [r.most_seeds for r in self.rules if r.most_seeds and r.applies_to(place)]
        return self.seeds[: limits[-1]] if limits else self.seeds

    @property
    def test_settings(self) -> Values:
        """What a record says of how it was tested."""
        rounding = {"bfloat16": True} if self.test_in_bfloat16 else {}
        return {"episodes": self.test_episodes, **rounding}

    def reported_name(self, encoder: str, base: str) -> str:
        """The encoder's name in results. A stand-in never carries the real encoder's."""
        if self.standins:
            return f"{encoder}-standin"
        name = Path(base).name.lower()
        is_glove = name.startswith("glove") or name.endswith((".txt", ".zip"))
        return SPACY if encoder == "glove" and base and not is_glove else encoder

    @property
    def encoder_titles(self) -> dict[str, str]:
        """The title of each encoder, by its name in results."""
        if self.standins:
            return {f"{name}-standin": f"{x} stand-in" for name, x in self.encoders.items()}
        return {SPACY: "spaCy vectors+GRU"} | self.encoders
