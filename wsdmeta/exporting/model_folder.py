"""From a checkpoint to a folder that ONNX Runtime runs."""

from dataclasses import dataclass
from pathlib import Path

import onnx
import torch
from msgspec.structs import replace
from torch import Tensor

import wsdmeta_models
from wsdmeta.encoders.adapters import merge_adapters
from wsdmeta.encoders.exported import ExportedWeights
from wsdmeta.encoders.hub import widest_window
from wsdmeta.encoders.readers import ReaderEncoder
from wsdmeta.encoders.transformer import TransformerEncoder
from wsdmeta.errors import WsdmetaError, warn
from wsdmeta.exporting import fitting_texts, graph
from wsdmeta.exporting.calibration import CalibrationUses, calibrate
from wsdmeta.exporting.fusing import survey_model
from wsdmeta.exporting.int8 import Int8Layer, to_int8
from wsdmeta.exporting.packing import Difference, compress
from wsdmeta.exporting.topic import fit_topic, write_topic_graph
from wsdmeta.inference.loading import open_model, with_partner
from wsdmeta.inference.model import Model
from wsdmeta.inference.onnx_model import OnnxModel
from wsdmeta.methods.checkpoint import load_checkpoint
from wsdmeta.progress import Report
from wsdmeta.spec.manifest import (
    CONFIG,
    DATA,
    FORMAT_VERSION,
    GRAPH,
    TOKENIZER,
    Manifest,
    read_manifest,
)
from wsdmeta.spec.pieces import Pieces, Windower
from wsdmeta.spec.settings import Scoring
from wsdmeta.system.files import atomic_folder, require_vacant, sha256
from wsdmeta.training.origin import copy_topic_graph
from wsdmeta.training.probe import probe
from wsdmeta.training.recipe import ExportSettings, Recipe
from wsdmeta.training.state import HISTORY, read_history

LEAST_AGREEMENT = 0.95
"""An export is refused if the mean cosine of its vectors to torch's is lower."""


@dataclass(frozen=True)
class Exported:
    """What an export wrote.

    Attributes:
        bytes: the size of the folder.
        agreement: the mean cosine of the exported model's centred vectors to torch's.
        least: the lowest of those cosines.
    """

    bytes: int
    agreement: float
    least: float
    calibrated: bool


def export_checkpoint(
    checkpoint: Path, output: Path, data: Path | None, force: bool, report: Report
) -> Exported:
    manifest = read_manifest(checkpoint)
    _require_exportable(manifest, checkpoint)
    _require_replaceable(output, force)
    recipe = _recipe(checkpoint, manifest)
    report("Loading the checkpoint", 0, None)
    settings = recipe.export
    encoder = load_checkpoint(checkpoint, settings.trained_share).encoder
    assert isinstance(encoder, TransformerEncoder | ReaderEncoder)
    material = _material(recipe, data)
    encoder.windower.window = widest_window(encoder.model, settings.window)
    # Unless the recipe asks for a topic of its own, the origin's is kept, with its scoring.
    origin = None if settings.topic else encoder.origin
    embedder, difference = _embedder(encoder, settings, origin, data, report)
    inherited = read_manifest(origin) if origin else None
    scoring = inherited and inherited.scoring
    scoring = scoring or _uncalibrated(manifest, settings, embedder.topic_width)
    report("Quantising and tracing", 0, None)
    traced, windows, expected = _integer_graph(embedder, encoder.windower, settings)
    layers = {path: m for path, m in embedder.named_modules() if isinstance(m, Int8Layer)}
    # A difference can rebuild only the matrices that come from the base; the rest stay inline.
    external_layers = difference.sources if difference else layers
    external = {f"{path}.codes" for path in external_layers}
    manifest = replace(
        manifest,
        format="wsdmeta-onnx",
        format_version=FORMAT_VERSION,
        encoder=replace(manifest.encoder, window=encoder.windower.window),
        scoring=scoring,
        budgets=settings.budgets,
        partner=inherited.partner if inherited else settings.partner,
    )
    with atomic_folder(output, replace=True) as folder:
        (folder / TOKENIZER).write_bytes((checkpoint / TOKENIZER).read_bytes())
        notes = _notes(manifest)
        offsets = graph.save(traced, external, notes, folder / GRAPH)
        if settings.topic and settings.topic.graph:
            write_topic_graph(settings.topic, encoder.windower, notes, folder)
        if origin:
            copy_topic_graph(origin, notes, folder)
        manifest = replace(manifest, files=_checksums(folder))
        model: Model = OnnxModel(folder, manifest, torch.get_num_threads())
        cosines = _agreement(model, windows, expected)
        model = with_partner(model, manifest, report)
        fitted = material and calibrate(model, material, report, inherited=bool(origin))
        manifest = replace(manifest, scoring=fitted or scoring, calibrated=bool(fitted))
        del model  # it holds open the files of codes, which packing removes
        if difference:
            difference.write(layers, offsets, folder)
            manifest = replace(manifest, format="wsdmeta-difference")
        elif settings.packing == "compressed":
            for codes in sorted(folder.glob(f"*{DATA}")):
                compress(codes, 1)  # higher levels look for repeats, and codes have none
        replace(manifest, files=_checksums(folder)).write(folder)
    size = sum(path.stat().st_size for path in output.iterdir())
    return Exported(size, cosines.mean().item(), cosines.min().item(), manifest.calibrated)


def recalibrate(folder: Path, recipe: Recipe, data: Path | None, report: Report) -> None:
    """Fit an exported model's scoring again, as exporting by `recipe` would. No vector changes."""
    manifest = read_manifest(folder)
    model = open_model(folder, None, report).cached(True)
    model.scoring = _uncalibrated(manifest, recipe.export, model.scoring.topic_width)
    if fitted := calibrate(model, fitting_texts.calibration_uses(recipe, data), report):
        manifest = replace(manifest, scoring=fitted, calibrated=True)
        replace(manifest, format_version=FORMAT_VERSION).write(folder)


def _embedder(
    encoder: TransformerEncoder | ReaderEncoder,
    settings: ExportSettings,
    origin: Path | None,
    data: Path | None,
    report: Report,
) -> tuple[graph.Embedder, Difference | None]:
    """The encoder with its topic layer, and its difference from the base if that is wanted."""
    as_difference = settings.packing == "difference"
    if as_difference and (encoder.origin or isinstance(encoder, ReaderEncoder)):
        cause = "readers, or a model that started from an export, cannot be a difference."
        raise WsdmetaError(cause, 'Use packing = "compressed".')
    if isinstance(encoder, ReaderEncoder):
        return graph.ReaderEmbedder(encoder.network, with_topic=settings.topic is not None), None
    difference = None
    if as_difference:
        difference = Difference(graph.TransformerEmbedder(encoder.model), encoder.settings)
    merge_adapters(encoder.model)
    topic = ExportedWeights(origin).topic_layer() if origin else None
    if settings.topic and not settings.partner:
        texts = fitting_texts.topic_texts(settings.topic.texts, data)
        topic = fit_topic(encoder, settings.topic, texts, report)
    return graph.TransformerEmbedder(encoder.model, topic), difference


def _uncalibrated(manifest: Manifest, settings: ExportSettings, topic_width: int) -> Scoring:
    """The scoring with what the recipe sets, before the rest is fitted."""
    scoring = replace(Scoring.uncalibrated(manifest.method), nearest_share=settings.nearest_share)
    if not settings.topic:
        return scoring
    if settings.partner:
        theirs = read_manifest(wsdmeta_models.FOLDER / settings.partner.model).scoring
        topic_width = theirs.topic_width if theirs else 0
    scoring = replace(scoring, topic_width=topic_width, topic_weight=settings.topic.weight)
    if settings.topic.term_weight is None:
        return scoring
    terms = replace(
        scoring, topic_weight=settings.topic.term_weight, case_weight=settings.term_case_weight
    )
    return replace(scoring, terms=terms)


def _recipe(checkpoint: Path, manifest: Manifest) -> Recipe:
    """The recipe that the checkpoint was trained by, or the default one if it has no history."""
    if (checkpoint / HISTORY).exists():
        return read_history(checkpoint / HISTORY).recipe
    return Recipe(encoder=manifest.encoder)


def _checksums(folder: Path) -> dict[str, str]:
    """Of every file but the tokenizer, which has a field of its own in the manifest."""
    return {path.name: sha256(path) for path in sorted(folder.iterdir()) if path.name != TOKENIZER}


def _require_exportable(manifest: Manifest, checkpoint: Path) -> None:
    if not manifest.exportable:
        raise WsdmetaError(
            "only a protonet over a transformer with no projection can be exported.",
            "Use this folder itself as --model.",
            checkpoint,
        )


def _require_replaceable(output: Path, force: bool) -> None:
    """Even by force, nothing but an earlier export is replaced."""
    if not force or not (output / CONFIG).exists():
        require_vacant(output)
        return
    manifest = read_manifest(output)
    others = {path.name for path in output.iterdir()} - {CONFIG, TOKENIZER, *manifest.files}
    if manifest.format == "wsdmeta-checkpoint" or others:
        raise WsdmetaError("this holds more than an exported model.", "Name a new folder.", output)


def _material(recipe: Recipe, data: Path | None) -> CalibrationUses | None:
    try:
        return fitting_texts.calibration_uses(recipe, data)
    except WsdmetaError as error:
        lack = "the export will be uncalibrated, for want of its validation data."
        warn(f"{lack} {error.with_flags}")
        return None


@torch.no_grad()
def _integer_graph(
    embedder: graph.Embedder, windower: Windower, settings: ExportSettings
) -> tuple[onnx.ModelProto, list[Pieces], Tensor]:
    """Quantise `embedder` in place, with half of the probe sentences as its typical input.

    Returns its graph, the other half, and the vectors that they had before quantising.
    """
    windows = [windower.cut(example) for example in probe()]
    typical = windows[::2]
    checks = windows[1::2]
    expected = torch.stack([embedder.embed(window) for window in checks])

    def exercise() -> None:
        for window in typical:
            embedder.embed(window)

    steps = settings.weight_step, settings.embedding_step
    if not settings.budgets:
        to_int8(embedder, exercise, *steps)
        return graph.trace(embedder, checks[0], windower.window), checks, expected
    assert isinstance(embedder, graph.TransformerEmbedder)
    survey = survey_model(embedder.model, len(settings.budgets), windows)
    to_int8(embedder, exercise, *steps)
    narrowed = graph.NarrowedEmbedder(embedder, survey)
    return graph.trace(narrowed, checks[0], windower.window), checks, expected


def _notes(manifest: Manifest) -> dict[str, str]:
    return {
        "base": manifest.encoder.base,
        "window": str(manifest.encoder.window),
        "base_sha256": manifest.base_sha256,
        "tokenizer_sha256": manifest.tokenizer_sha256,
    }


def _agreement(model: Model, windows: list[Pieces], expected: Tensor) -> Tensor:
    """The cosine of each window's vector to the expected one. Raises if they are too far apart.

    The vectors are centred first, since many encoders' all point much the same way.
    """
    windows = [Pieces(w.tokens, w.first, w.last, in_full=True) for w in windows]
    vectors = dict(model.encode(windows, map))
    found = torch.stack([torch.from_numpy(vectors[window]) for window in windows])
    centre = expected.mean(0)
    cosines = torch.cosine_similarity(found - centre, expected - centre)
    if not cosines.mean() >= LEAST_AGREEMENT:
        raise WsdmetaError(
            f"the int8 model strays from the torch one: mean cosine {cosines.mean():.3f}, "
            f"where {LEAST_AGREEMENT} is needed. Nothing was written.",
            "Lower the recipe's weight_step and embedding_step, or use the checkpoint as --model.",
        )
    return cosines
