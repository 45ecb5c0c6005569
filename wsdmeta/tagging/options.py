"""From the arguments of `Disambiguator.load` to a tagger."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import wsdmeta_models
from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.inference.loading import open_model
from wsdmeta.lexicon.examples import RawExample
from wsdmeta.lexicon.lexicon import Lexicon
from wsdmeta.lexicon.saving import SavedLexicon, is_saved, read_saved
from wsdmeta.lexicon.sources import SenseSource
from wsdmeta.matching.inflections import NO_INFLECTION, language_code, lemmatizer
from wsdmeta.matching.languages import foreign_language
from wsdmeta.prediction import DOUBTFUL_BELOW, NONE_BELOW, Thresholds
from wsdmeta.progress import Report, silent
from wsdmeta.system.files import AnyPath
from wsdmeta.tagging.tagger import Tagger
from wsdmeta.wordnet.dictionary import open_dictionary
from wsdmeta.wordnet.rival import open_rival

USUAL_LANGUAGE = "en"
MULTILINGUAL = "multilingual"
ENGLISH_MODELS = ("default", "accurate")


@dataclass(frozen=True)
class Options:
    """`Disambiguator.load` describes these."""

    model: AnyPath | None = None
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
    if options.model is None or not is_saved(options.model):
        language = usual_language if options.language is None else options.language
        return _open_untaught(options, language, report)
    saved = read_saved(options.model)
    language = options.language or saved.language
    tagger = _open_untaught(replace(options, model=saved.model), language, report)
    saved.add_to(tagger.lexicon)
    return tagger


def teach_saved(saved: SavedLexicon, lexicon: Lexicon, options: Options) -> None:
    """Add a saved lexicon. It brings its language, unless `options` name one or it is too late."""
    language = options.language or saved.language
    model = options.model
    if model is None and (saved.model == MULTILINGUAL or not _is_english(language)):
        model = "default" if saved.model in ENGLISH_MODELS else MULTILINGUAL
    is_other = language_code(language) != language_code(lexicon.language)
    if is_other or model not in (options.model, lexicon.model.name):
        lemmatizer(language)  # raises if it is unknown
        if not options.wordnet and not lexicon.snapshot():
            _change_to(language, lexicon, replace(options, model=model))
        elif is_other:
            warn(
                f"{saved.place} was saved with the language {saved.language}, but is used with "
                f"{lexicon.language}, which the other words have.\n"
                "  Use it in a run of its own, or choose a language with --language."
            )
    saved.add_to(lexicon)


def follow_language(
    examples: Sequence[RawExample], lexicon: Lexicon, options: Options, what: str = "examples"
) -> None:
    """Change to the language of examples that are plainly not English, if none was named.

    Raises if that would take a download, or another model than the user has asked for.
    """
    has_english_model = lexicon.model.name in ENGLISH_MODELS
    may_change = options.language in (None, NO_INFLECTION) and _is_english(lexicon.language)
    if not may_change or not (has_english_model or lexicon.language == USUAL_LANGUAGE):
        return
    found = foreign_language(x for raw in examples for x in (raw.text, raw.definition) if x)
    if not found:
        return
    language = options.language or found
    flags = f"--language {language}"
    if has_english_model and (options.model or language == NO_INFLECTION):
        flags += f" --model {MULTILINGUAL}"
    cause = f"these {what} are not in English"
    place = examples[0].place
    if lexicon.snapshot() or options.wordnet:
        remedy = f"Use them in a run of their own, with {flags}. If they are, add --language en."
        raise WsdmetaError(f"{cause}, as the other senses are.", remedy, place)
    if has_english_model and (options.model or not _is_downloaded(MULTILINGUAL)):
        remedy = f"Use {flags}, which downloads a model of 1.1 GB once."
        raise WsdmetaError(f"{cause}, which is all that this model knows.", remedy, place)
    warn(f"{cause}, so they are read as with {flags}.")
    model = MULTILINGUAL if has_english_model else options.model
    _change_to(language, lexicon, replace(options, model=model))


def _is_downloaded(name: str) -> bool:
    from wsdmeta.inference.preparation import prepared_folder

    return prepared_folder(wsdmeta_models.FOLDER / name).is_dir()


def _change_to(language: str, lexicon: Lexicon, options: Options) -> None:
    """The model that is open stays, unless `options` name another of ours."""
    other = lexicon.empty_copy()
    other.language = language
    if options.model in ("default", MULTILINGUAL) and options.model != lexicon.model.name:
        other = _open_untaught(options, language, silent).lexicon
    else:
        _check_language(language, replace(options, model=lexicon.model.name))
    lexicon.become_if_empty(other)


def _is_english(language: str) -> bool:
    """With no inflections asked for, it may be."""
    return language_code(language) in (USUAL_LANGUAGE, NO_INFLECTION)


def _open_untaught(options: Options, language: str, report: Report) -> Tagger:
    _check_language(language, options)
    name = options.model
    if name is None:
        name = "default" if _is_english(language) else MULTILINGUAL
    thresholds = Thresholds(options.doubtful_below, options.none_below)
    device = "cpu" if options.for_ray else options.device
    model = open_model(name, options.threads, report, device, lazy=options.for_ray)
    model = model.cached(options.cache)
    lexicon = Lexicon(model, language, thresholds, options.match_case, open_rival(model))
    if not options.wordnet:
        return Tagger(lexicon)
    only = None if isinstance(options.wordnet, bool) else options.wordnet
    return Tagger(lexicon, _open_wordnet(lexicon, only, report))


def _check_language(language: str, options: Options) -> None:
    lemmatizer(language)  # raises if it is unknown, before a model may be downloaded
    if options.model in ENGLISH_MODELS and not _is_english(language):
        warn(f"the {options.model} model knows only English; multilingual knows other languages.")
    if options.wordnet and language_code(language) != USUAL_LANGUAGE:
        raise WsdmetaError("WordNet's senses are for English.", "Leave out the language.")


def _open_wordnet(lexicon: Lexicon, only: Sequence[str] | None, report: Report) -> SenseSource:
    from wsdmeta.wordnet.source import WordNet  # most runs need not import it

    return WordNet(open_dictionary(), lexicon.model, lexicon.thresholds, only, report=report)
