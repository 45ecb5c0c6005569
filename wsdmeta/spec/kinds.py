"""A `kind` names a module of `wsdmeta.encoders` or `wsdmeta.methods`, so a new one is one file.

The module defines one encoder or method, and the `settings` argument of that class says which
keys a recipe may give it.
"""

import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import msgspec

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.spec.settings import (
    ProtoNetSettings,
    ReaderSettings,
    Settings,
    TransformerSettings,
    convert,
)
from wsdmeta.system.extras import require

Holder = TypeVar("Holder", bound=Settings)
DEFAULT_KINDS = {"encoder": "transformer", "method": "protonet"}
EXPORTED_KINDS: dict[tuple[str, str], type[Settings]] = {
    ("encoder", "transformer"): TransformerSettings,
    ("encoder", "readers"): ReaderSettings,
    ("method", "protonet"): ProtoNetSettings,
}
"""What an exported model may be made of. Their settings must be read without torch."""


def class_of(part: str, kind: str) -> type[Any]:
    """The class of the "encoder" or "method" that `kind` names."""
    require("train", f"the {part} {quoted(kind)}")
    modules = [m.name for m in pkgutil.iter_modules(import_module(f"wsdmeta.{part}s").__path__)]
    found = _defined_in(part, kind) if kind in modules else None
    if found:
        return found
    kinds = ", ".join(name for name in modules if _defined_in(part, name))
    raise WsdmetaError(f"there is no {part} of the kind {quoted(kind)}.", f"Use one of {kinds}.")


def _defined_in(part: str, name: str) -> type[Any] | None:
    """The concrete encoder or method that a module defines, if it defines one."""
    base = getattr(import_module(f"wsdmeta.{part}s.base"), part.title())
    module = import_module(f"wsdmeta.{part}s.{name}")
    for value in vars(module).values():
        own = isinstance(value, type) and value.__module__ == module.__name__
        if own and issubclass(value, base) and not value.__abstractmethods__:
            return value  # type: ignore[no-any-return]
    return None


def convert_holder(
    values: object, holder: type[Holder], path: Path, source: str, remedy: str
) -> Holder:
    """Convert a recipe or manifest, checking its `encoder` and `method` by their own kinds."""
    parts = []
    for part, default_kind in DEFAULT_KINDS.items():
        if not isinstance(values, dict) or not isinstance(values.get(part), dict):
            continue  # `convert` reports what is wrong, or gives the default
        kind = str(values[part].get("kind", default_kind))
        settings = EXPORTED_KINDS.get((part, kind))
        if settings is None:
            try:
                settings = get_type_hints(class_of(part, kind).__init__)["settings"]
            except WsdmetaError as error:
                raise error.at(path) from None
        parts.append((part, settings))
        values = values | {part: values[part] | {"kind": kind}}
    exact = msgspec.defstruct(holder.__name__, parts, bases=(holder,), frozen=True, kw_only=True)
    return holder(**msgspec.structs.asdict(convert(values, exact, path, source, remedy)))
