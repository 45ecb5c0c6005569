"""What a pickled `Disambiguator` holds: its options and its examples, but no model or vectors.

It is JSON, and does not depend on what has been predicted. So equal objects give equal bytes in
every process, which a cache that hashes its function needs.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any

import msgspec

from wsdmeta.example import Example
from wsdmeta.lexicon.examples import TaughtExample
from wsdmeta.lexicon.rules import MatchRules
from wsdmeta.lexicon.saving import SavedLexicon, StoredExample
from wsdmeta.spec.manifest import check_version
from wsdmeta.tagging.options import USUAL_LANGUAGE, Options, open_tagger
from wsdmeta.tagging.tagger import Tagger

FORMAT_VERSION = 1
PLACE = "the pickled Disambiguator"
OPEN_MODELS = 2


class State(msgspec.Struct):
    """`release` and `checksum` only make the bytes differ wherever the answers could."""

    format_version: int
    release: str
    checksum: str
    options: dict[str, Any]
    model_sha256: str
    examples: list[StoredExample]
    rules: dict[str, MatchRules]
    example_files: list[str]


def to_state(tagger: Tagger, options: Options, example_files: Sequence[str], release: str) -> str:
    saved = SavedLexicon.of(tagger.lexicon.snapshot(), tagger.lexicon.language)
    # If none was named, the copy too can still take a saved lexicon's language.
    language = options.language if saved.language == USUAL_LANGUAGE else saved.language
    state = State(
        format_version=FORMAT_VERSION,
        release=release,
        checksum=tagger.checksum(),
        options=asdict(replace(options, model=saved.model, language=language)),
        model_sha256=saved.model_identity,
        examples=[
            StoredExample(x.place, x.word, x.sense, x.example.text, x.span, x.is_definition)
            for x in saved.examples
        ],
        rules=dict(saved.rules),
        example_files=list(example_files),
    )
    return json.dumps(msgspec.to_builtins(state))


def from_state(written: str) -> tuple[Tagger, Options, list[str]]:
    values = json.loads(written)
    check_version(values, FORMAT_VERSION, PLACE)
    state = msgspec.convert(values, State)
    untaught = _open_shared(json.dumps(state.options), state.model_sha256)
    lexicon = untaught.lexicon.empty_copy()
    examples = [
        TaughtExample(x.place, x.word, Example(x.text, x.span, x.sense), x.is_definition)
        for x in state.examples
    ]
    model = state.options["model"]
    saved = SavedLexicon(
        model, state.model_sha256, lexicon.language, examples, {}, PLACE, state.rules
    )
    saved.add_to(lexicon)
    return replace(untaught, lexicon=lexicon), Options(**state.options), state.example_files


@lru_cache(OPEN_MODELS)
def _open_shared(options: str, model_sha256: str) -> Tagger:
    """A pool sends a copy with every task, so the copies in one process share their model.

    The checksum is only part of the key, since a model's folder may have been written anew.
    """
    return open_tagger(Options(**json.loads(options)))
