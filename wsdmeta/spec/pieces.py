"""From an example to the word pieces around its target. Training and the runtime share this."""

import re
from dataclasses import dataclass
from typing import Any

from tokenizers import Tokenizer

from wsdmeta.example import Example

MAX_TARGET_PIECES = 32
MAX_OTHER_PIECES = MAX_TARGET_PIECES + 4
"""What a window may hold beside its context: the target, and the marks at its ends."""
# Far more than a piece averages, so that cutting by characters first never narrows the window.
CHARACTERS_PER_PIECE = 16
SURROGATE = re.compile("[\ud800-\udfff]")
SPACES = re.compile(r"\s+")
Tokens = tuple[Any, ...]
"""The ids of word pieces, or whole words."""


@dataclass(frozen=True, slots=True)
class Pieces:
    """A model's input; the target is `tokens[first:last]`.

    Attributes:
        has_capital: whether the target has one, as a name or an acronym does. Only the context
            tells the senses of those apart, so a model reads that with more care.
        in_full: asks a narrowed model to update every piece.
    """

    tokens: Tokens
    first: int
    last: int
    has_capital: bool = False
    in_full: bool = False


class Windower:
    """Keeps `window` pieces on each side of the target, however long the text is."""

    def __init__(self, tokenizer: Tokenizer, window: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "<mask>" in a corpus is only text
        self.tokenizer = tokenizer
        self.window = window
        probe = tokenizer.encode("a")
        ordinary = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self._opening = probe.ids[: ordinary[0]]
        self.closing = probe.ids[ordinary[-1] + 1 :]

    def cut(self, example: Example) -> Pieces:
        """The target and the pieces around it. With no span, the text's start is the target."""
        text, start, end = excerpt(example, self.window)
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        offsets = encoding.offsets
        first = sum(right <= start for _, right in offsets)
        last = min(sum(left < end for left, _ in offsets), first + MAX_TARGET_PIECES)
        low = max(0, first - self.window)
        ids = (*self._opening, *encoding.ids[low : last + self.window], *self.closing)
        shift = len(self._opening) - low
        if last <= first:  # the tokenizer dropped the target, so its context must speak for it
            return Pieces(ids or (0,), 0, len(ids) or 1)
        return Pieces(ids, first + shift, last + shift)

    def whole(self, *texts: str | None) -> Tokens:
        """A text or a pair in at most `window` pieces, marks included. The longer is cut first."""
        reach = self.window * CHARACTERS_PER_PIECE
        plain = (_cleaned(text.strip()[:reach]) for text in texts if text is not None)
        parts = [self.tokenizer.encode(text, add_special_tokens=False) for text in plain]
        room = self.window - self.tokenizer.num_special_tokens_to_add(len(parts) > 1)
        for place, part in enumerate(sorted(parts, key=len)):
            part.truncate(room // (len(parts) - place))
            room -= len(part)
        second = parts[1] if len(parts) > 1 else None
        return tuple(self.tokenizer.post_process(parts[0], second).ids) or (0,)


def _cleaned(text: str) -> str:
    """The text with single spaces, and without the lone surrogates that tokenizers refuse."""
    return SURROGATE.sub("\ufffd", SPACES.sub(" ", text))


def excerpt(example: Example, window: int) -> tuple[str, int, int]:
    """Enough of the text for `window` tokens each side, and the target's place in that."""
    text = example.text
    if example.second_text is not None:
        text = f"{example.second_text}: {text}"
    start, end = example.span or (0, len(text))
    end = min(end, start + MAX_TARGET_PIECES * CHARACTERS_PER_PIECE)
    reach = window * CHARACTERS_PER_PIECE
    left = _cleaned(text[max(0, start - reach) : start])
    target = _cleaned(text[start:end])
    right = _cleaned(text[end : end + reach])
    left = f" {left.lstrip()}"  # some tokenizers spell a word differently with no space before
    return left + target + right, len(left), len(left) + len(target)
