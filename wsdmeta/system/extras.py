"""Optional dependencies."""

from importlib.util import find_spec

from wsdmeta.errors import WsdmetaError

MODULES = {
    "train": ("torch", "transformers", "onnx", "onnxscript", "h5py", "matplotlib"),
    "spacy": ("spacy",),
    "wordnet": ("nltk", "spacy"),
    "parquet": ("pyarrow",),
    "ray": ("ray", "pyarrow", "pandas"),
}


def require(extra: str, purpose: str) -> None:
    """Check that an extra is installed, without paying for its imports."""
    if missing := [name for name in MODULES[extra] if find_spec(name) is None]:
        raise WsdmetaError(
            f'{purpose} needs the "{extra}" extra, and {missing[0]} is not installed.',
            f'In a clone of wsdmeta, run: pip install ".[{extra}]"',
        )
