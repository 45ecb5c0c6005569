"""Check what a program passes to the public functions, so that a wrong type is named at once."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial, wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, Unpack, get_args, get_origin

from wsdmeta.errors import WsdmetaError, quoted
from wsdmeta.example import Span

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")
SheetNames = str | Sequence[str] | None

# What will do in the place of a type. NumPy's numbers are `Integral` or `Real`.
ACCEPTED: dict[type, type] = {int: Integral, float: Real, Sequence: Iterable, tuple: Iterable}
SWITCHES = (bool, bool | None)  # any value is true or false, so these are not checked
CONVERTED: dict[type, Callable[[Any], object]] = {int: int, float: float}
NAMES: dict[type, str] = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    tuple: "a tuple",
    os.PathLike: "a path",
    Iterable: "a list",
    Sequence: "a list",
    Mapping: "a dictionary",
    Callable: "a function",  # type: ignore[dict-item]
    NoneType: "None",
}


def checked(
    function: Callable[Parameters, Returned], usage: str = ""
) -> Callable[Parameters, Returned]:
    """Raise `WsdmetaError` if an argument is not of a type that its annotation names.

    The error's remedy ends with `usage`. The items of a list or a dictionary are left for the
    function to check. Keywords that a `TypedDict` declares join the function's signature.
    """
    signature = _with_unpacked_keywords(inspect.signature(function))
    types = {
        name: _alternatives(parameter.annotation)
        for name, parameter in signature.parameters.items()
        if parameter.annotation not in (parameter.empty, *SWITCHES)
        and not isinstance(parameter.annotation, str)  # a class's name for itself
    }

    @wraps(function)
    def checking(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Returned:
        call = signature.bind(*args, **kwargs)
        for name, value in call.arguments.items():
            if name in types:
                call.arguments[name] = _as_one_of(types[name], value, name, usage)
        return function(*call.args, **call.kwargs)

    checking.__signature__ = signature  # type: ignore[attr-defined]
    return checking


def _with_unpacked_keywords(signature: inspect.Signature) -> inspect.Signature:
    parameters = []
    for parameter in signature.parameters.values():
        if get_origin(parameter.annotation) is not Unpack:
            parameters.append(parameter)
            continue
        (keywords,) = get_args(parameter.annotation)
        keyword = parameter.replace(kind=parameter.KEYWORD_ONLY, default=None)
        parameters += [
            keyword.replace(name=name, annotation=annotation)
            for name, annotation in keywords.__annotations__.items()
        ]
    return signature.replace(parameters=parameters)


def checked_with(
    usage: str,
) -> Callable[[Callable[Parameters, Returned]], Callable[Parameters, Returned]]:
    """As `checked`, for a function whose errors show how to call it."""
    return partial(checked, usage=usage)


def _alternatives(annotation: Any) -> list[type]:
    is_union = get_origin(annotation) in (Union, UnionType)
    members = get_args(annotation) if is_union else [annotation]
    return [get_origin(member) or member for member in members]


def _as_one_of(types: Sequence[type], value: Any, name: str, usage: str) -> object:
    """The value, with a NumPy number made Python's own."""
    for wanted in types:
        if isinstance(value, ACCEPTED.get(wanted, wanted)) and not isinstance(value, bytes):
            return CONVERTED[wanted](value) if wanted in CONVERTED else value
    names = [NAMES.get(wanted, f"a {wanted.__name__}") for wanted in types]
    raise wrong_type(name, value, names, usage)


def wrong_type(name: str, value: object, wanted: Sequence[str], usage: str = "") -> WsdmetaError:
    *others, last = dict.fromkeys(wanted)
    choices = f"{', '.join(others)} or {last}" if others else last
    cause = f"{name} is of type {type(value).__name__}: {quoted(' '.join(repr(value).split()))}."
    return WsdmetaError(cause, f"Pass {choices}. {usage}".rstrip())


def require_str(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise wrong_type(name, value, ["a string"])
    return value


def word_list(words: str | Iterable[str] | None) -> list[str]:
    """No word, one or several, as a list."""
    if isinstance(words, str):
        return [words] if words else []
    return [] if words is None else [require_str(word, "a word") for word in words]


def sheet_names(sheet: SheetNames) -> tuple[str, ...]:
    """No name of a sheet, one or several."""
    names = () if sheet is None else listed(sheet, "sheet")
    return tuple(require_str(name, "the name of a sheet") for name in names)


def listed(values: Iterable[Any], name: str) -> Iterator[Any]:
    """Iterate over one string or several values, but not over a dictionary's keys."""
    if isinstance(values, Mapping):
        raise wrong_type(name, values, ["a list", "a Series", "a DataFrame"])
    return iter([values] if isinstance(values, str) else values)


def as_span(value: object) -> Span:
    """A start and an end as Python's own integers, which JSON can hold."""
    match list(value) if isinstance(value, Iterable) else None:
        case [Integral() as start, Integral() as end]:
            return int(start), int(end)
    raise wrong_type("the span", value, ["a start and an end, as two whole numbers"])
