"""Macro F1 from Holla, Mishra, Yannakoudakis and Shutova (2020), in the version of April 2020."""

from wsdmeta.reproduction.wsd.profile import SPACY

SIZES = (8, 16, 32)
MAJORITY = (0.259, 0.264, 0.261)
FIGURES = {
    "glove": {
        "majority": MAJORITY,
        "ne-baseline": (0.507, 0.479, 0.451),
        "ef-protonet": (0.539, 0.538, 0.562),
        "ef-fomaml": (0.341, 0.321, 0.303),
        "ef-protofomaml": (0.529, 0.540, 0.553),
        "protonet": (0.601, 0.633, 0.654),
        "fomaml": (0.418, 0.392, 0.375),
        "protofomaml": (0.599, 0.617, 0.627),
    },
    "elmo": {
        "majority": MAJORITY,
        "nearest": (0.641, 0.645, 0.654),
        "ne-baseline": (0.640, 0.633, 0.614),
        "ef-protonet": (0.635, 0.661, 0.683),
        "ef-fomaml": (0.414, 0.383, 0.352),
        "ef-protofomaml": (0.621, 0.623, 0.611),
        "protonet": (0.688, 0.709, 0.731),
        "fomaml": (0.589, 0.587, 0.575),
        "protofomaml": (0.689, 0.711, 0.726),
    },
    "bert": {
        "majority": MAJORITY,
        "nearest": (0.704, 0.716, 0.741),
        "ne-baseline": (0.599, 0.539, 0.473),
        "ef-protonet": (0.655, 0.682, 0.721),
        "ef-fomaml": (0.522, 0.450, 0.393),
        "ef-protofomaml": (0.662, 0.654, 0.665),
        "protonet": (0.750, 0.755, 0.766),
        "fomaml": (0.550, 0.476, 0.436),
        "protofomaml": (0.731, 0.739, 0.744),
    },
}


def published(encoder: str, method: str, size: int) -> float | None:
    """Beside spaCy's vectors stands the paper's figure for GloVe."""
    figures = FIGURES.get("glove" if encoder == SPACY else encoder, {}).get(method)
    return figures[SIZES.index(size)] if figures and size in SIZES else None
