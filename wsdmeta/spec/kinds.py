"""A `kind` names a module of `wsdmeta.encoders` or `wsdmeta.methods`, or else an entry point.

Either gives one encoder or method, and the `settings` argument of that class says which keys a
recipe may give it. A kind is only ever looked up among those, so no file can make us import code.
"""

import pkgutil
from importlib import import_module
from inspect import isabstract
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, get_type_hints

import msgspec

from wsdmeta.errors import WsdmetaError, errors_at, quoted
from wsdmeta.spec.settings import (
    ProtoNetSettings,
    ReaderSettings,
    Settings,
    TransformerSettings,
    convert,
)
from wsdmeta.system.extras import require

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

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
    from importlib.metadata import entry_points  # slow to import

    registered = entry_points(group=f"wsdmeta.{part}s")
    if kind in registered.names:
        return _registered(part, registered[kind])
    kinds = [name for name in modules if _defined_in(part, name)] + sorted(registered.names)
    remedy = f"Use one of {', '.join(kinds)}, or install the package that has it."
    raise WsdmetaError(f"there is no {part} of the kind {quoted(kind)}.", remedy)


def _registered(part: str, entry: "EntryPoint") -> type[Any]:
    """The class that an installed package has registered."""
    remedy = f"Correct the entry point {entry.name} in {entry.group}; see docs/extending.md."
    try:
        found = entry.load()
    except Exception as error:  # it is someone else's code
        raise WsdmetaError(f"cannot import {entry.value}: {error!r}.", remedy) from error
    if not _is_concrete(part, found):
        raise WsdmetaError(f"{entry.value} is not a complete {part.title()} class.", remedy)
    if "settings" not in get_type_hints(found.__init__):
        cause = f"the __init__ of {entry.value} has no `settings` argument with a type."
        raise WsdmetaError(cause, remedy)
    return found  # type: ignore[no-any-return]


def _is_concrete(part: str, value: Any) -> bool:
    base = getattr(import_module(f"wsdmeta.{part}s.base"), part.title())
    return isinstance(value, type) and issubclass(value, base) and not isabstract(value)


def _defined_in(part: str, name: str) -> type[Any] | None:
    """The concrete encoder or method that a module defines, if it defines one."""
    module = import_module(f"wsdmeta.{part}s.{name}")
    for value in vars(module).values():
        if _is_concrete(part, value) and value.__module__ == module.__name__:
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
            with errors_at(path):
                settings = get_type_hints(class_of(part, kind).__init__)["settings"]
        parts.append((part, settings))
        values = values | {part: values[part] | {"kind": kind}}
    exact = msgspec.defstruct(holder.__name__, parts, bases=(holder,), frozen=True, kw_only=True)
    return holder(**msgspec.structs.asdict(convert(values, exact, path, source, remedy)))
