"""The values that corpora, encoders, methods and models pass between them."""

from dataclasses import dataclass, replace

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Example:
    """One thing to classify.

    Attributes:
        text: the context, or the whole text where there is no span.
        span: the target's start and end, in code points of `text`.
        label: its sense or class, if known.
        second_text: the other half of a text pair.
    """

    text: str
    span: Span | None = None
    label: str | None = None
    second_text: str | None = None

    @classmethod
    def of_definition(cls, word: str, definition: str, label: str | None = None) -> "Example":
        """A definition as a use of its word, in the form that models are trained on."""
        return cls(f"{word}: {definition}", (0, len(word)), label)

    @property
    def target(self) -> str:
        return self.text[slice(*self.span)] if self.span else self.text

    def unlabelled(self) -> "Example":
        return replace(self, label=None)


@dataclass(frozen=True, slots=True)
class Episode:
    """A small task: learn from the support, then label the query. Classes may differ in size."""

    name: str
    support: tuple[Example, ...]
    query: tuple[Example, ...]
