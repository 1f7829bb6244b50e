"""Components as text: `name` or `name:key=value,key=value`."""

import dataclasses
import difflib
import math
import re
import types
import typing
from collections.abc import Iterable
from typing import Any, Literal, TypeVar

from ncdbench.api import Component
from ncdbench.errors import SpecError, describe

C = TypeVar("C", bound=Component)

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def parse(spec: str) -> tuple[str, dict[str, str]]:
    """A comma starts a new parameter only if `key=` follows it, so `orders=2,4,6` is one value."""
    name, _, rest = spec.partition(":")
    parameters: dict[str, str] = {}
    for piece in re.split(r",(?=\s*[A-Za-z_][\w-]*\s*=)", rest) if rest.strip() else ():
        key, equals, value = piece.partition("=")
        key = key.strip().replace("-", "_")
        if not equals:
            raise SpecError(f"cannot read {spec!r}: write parameters as name:key=value,key=value")
        if key in parameters:
            raise SpecError(f"{spec!r} gives {key!r} twice")
        parameters[key] = value.strip()
    return name.strip(), parameters


def split_chain(spec: str) -> list[str]:
    """`crop+jpeg:quality=20` is two attacks; the plus of `1e+3` joins nothing."""
    return re.split(r"\+(?=\s*[A-Za-z])", spec)


def suggestion(word: str, choices: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(choices), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


def build(cls: type[C], parameters: dict[str, str]) -> C:
    fields = {field.name: field for field in dataclasses.fields(cls) if field.init}
    values = {}
    for key, text in parameters.items():
        if key not in fields:
            takes = f"It takes {', '.join(fields)}." if fields else "It takes none."
            raise SpecError(f"{cls.name} has no parameter {key!r}.{suggestion(key, fields)} {takes}")
        try:
            values[key] = _convert(text, _type_of(cls, fields[key]))
        except ValueError as error:
            raise SpecError(f"{cls.name}: {key} must be {error}, not {text!r}") from None
    try:
        return cls(**values)
    except Exception as error:
        raise SpecError(f"{cls.name}: {describe(error)}") from error


def _type_of(cls: type[Component], field: "dataclasses.Field[Any]") -> Any:
    if not isinstance(field.type, str):
        return field.type
    try:
        return typing.get_type_hints(cls)[field.name]
    except NameError:  # Another annotation names something that is imported only for type checkers.
        return type(field.default)


def _convert(text: str, annotation: Any) -> Any:
    """Raises ValueError with what was expected."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Literal:
        choices = {_text_of(choice): choice for choice in arguments}
        if text not in choices:
            raise ValueError("one of " + ", ".join(filter(None, choices)))
        return choices[text]
    if origin is tuple:
        return tuple(_convert(part.strip(), arguments[0]) for part in text.split(",") if text)
    if origin in (typing.Union, types.UnionType):
        if text.lower() == "none" and type(None) in arguments:
            return None
        return _convert(text, arguments[0])
    if annotation is bool:
        if text.lower() not in _BOOLEANS:
            raise ValueError("true or false")
        return _BOOLEANS[text.lower()]
    if annotation in (int, float):
        try:
            if math.isfinite(number := annotation(text)):
                return number
        except (ValueError, OverflowError):
            pass
        raise ValueError("a whole number" if annotation is int else "a number")
    return text


def _text_of(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_text_of, value))
    return str(value).lower() if isinstance(value, bool | None) else str(value)


def spec_of(component: Component) -> str:
    """The shortest text that builds this component."""
    changed = [
        f"{field.name}={text}"
        for field in dataclasses.fields(component)
        if field.init and (text := _text_of(getattr(component, field.name))) != _text_of(field.default)
    ]
    return f"{component.name}:{','.join(changed)}" if changed else component.name


def defaults_of(cls: type[Component]) -> str:
    return ", ".join(
        field.name if field.default is dataclasses.MISSING else f"{field.name}={_text_of(field.default)}"
        for field in sorted(dataclasses.fields(cls), key=lambda field: bool(field.kw_only))
        if field.init
    )


def accepts(cls: type[Component], spec: str) -> bool:
    """Whether the class has every parameter that the spec gives."""
    return parse(spec)[1].keys() <= {field.name for field in dataclasses.fields(cls)}
