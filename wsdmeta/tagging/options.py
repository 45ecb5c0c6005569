"""From the arguments of `Disambiguator.load` to a tagger."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.inference.loading import open_model
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.saving import SavedLexicon, is_saved, read_saved
from wsdmeta.lexicon.sources import SenseSource
from wsdmeta.matching.inflections import NO_INFLECTION, language_code, lemmatizer
from wsdmeta.prediction import DOUBTFUL_BELOW, NONE_BELOW, Thresholds
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.tagging.tagger import Tagger

USUAL_LANGUAGE = "en"
ENGLISH_MODELS = ("default", "accurate")


@dataclass(frozen=True)
class Options:
    """`Disambiguator.load` describes these."""

    model: AnyPath = "default"
    language: str | None = None
    threads: int | None = None
    doubtful_below: float = DOUBTFUL_BELOW
    none_below: float = NONE_BELOW
    wordnet: bool | Sequence[str] = False
    device: str = "cpu"
    cache: bool = True
    for_ray: bool = False
    match_case: bool = False


def open_tagger(
    options: Options, report: Report = silent, usual_language: str = USUAL_LANGUAGE
) -> Tagger:
    """Open the model. If it is a saved lexicon, open that lexicon's model, and teach it."""
    if not is_saved(options.model):
        language = usual_language if options.language is None else options.language
        return _open_untaught(options, language, report)
    saved = read_saved(options.model)
    language = options.language or saved.language
    tagger = _open_untaught(replace(options, model=saved.model), language, report)
    saved.add_to(tagger.lexicon)
    return tagger


def teach_saved(saved: SavedLexicon, lexicon: Lexicon, options: Options) -> None:
    """Add a saved lexicon. It brings its language, unless `options` name one or it is too late."""
    if options.language is None and language_code(saved.language) != language_code(
        lexicon.language
    ):
        lemmatizer(saved.language)  # raises if it is unknown
        if not options.wordnet and lexicon.set_language_if_empty(saved.language):
            _check_language(saved.language, replace(options, model=lexicon.model.name))
        else:
            warn(
                f"{saved.place} was saved with the language {saved.language}, but is used with "
                f"{lexicon.language}, which the other words have.\n"
                "  Use it in a run of its own, or choose a language with --language."
            )
    saved.add_to(lexicon)


def _open_untaught(options: Options, language: str, report: Report) -> Tagger:
    _check_language(language, options)
    thresholds = Thresholds(options.doubtful_below, options.none_below)
    device = "cpu" if options.for_ray else options.device
    model = open_model(options.model, options.threads, report, device, lazy=options.for_ray)
    lexicon = Lexicon(model.cached(options.cache), language, thresholds, options.match_case)
    if not options.wordnet:
        return Tagger(lexicon)
    only = None if isinstance(options.wordnet, bool) else options.wordnet
    return Tagger(lexicon, _open_wordnet(lexicon, only, report))


def _check_language(language: str, options: Options) -> None:
    lemmatizer(language)  # raises if it is unknown, before a model may be downloaded
    code = language_code(language)
    if options.model in ENGLISH_MODELS and code not in ("en", NO_INFLECTION):
        warn(f"the {options.model} model knows only English; multilingual knows other languages.")
    if options.wordnet and code != "en":
        raise WsdmetaError("WordNet's senses are for English.", "Leave out the language.")


def _open_wordnet(lexicon: Lexicon, only: Sequence[str] | None, report: Report) -> SenseSource:
    from wsdmeta.wordnet.inventory import open_inventory  # most runs need not import these
    from wsdmeta.wordnet.source import WordNet

    return WordNet(open_inventory(report), lexicon.model, lexicon.thresholds, only)
