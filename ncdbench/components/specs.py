"""Components as text: `name` or `name:key=value,key=value`, and sweeps over values."""

import dataclasses
import difflib
import itertools
import math
import re
import typing
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal, TypeVar

import msgspec

from ncdbench.api import Component
from ncdbench.errors import SpecError, describe

C = TypeVar("C", bound=Component)

MOST_IN_A_SWEEP = 256

_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "none": None}
_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", type(None): "none"}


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


def sweep(spec: str) -> list[str]:
    """A spec for each value of `level=1..9` or `order=2|4|8`, or each combination of several."""
    name, parameters = parse(spec)
    values = {key: _swept(spec, text) for key, text in parameters.items()}
    if all(list(each) == [parameters[key]] for key, each in values.items()):
        return [spec]
    _require_few(spec, math.prod(map(len, values.values())))
    return [
        f"{name}:{','.join(f'{key}={value}' for key, value in zip(values, chosen, strict=True))}"
        for chosen in itertools.product(*values.values())
    ]


def _swept(spec: str, text: str) -> list[str]:
    """Only plain words are alternatives, so that a command line may hold a pipe."""
    pieces = text.split("|")
    if not all(re.fullmatch(r"[\w.,+-]+", piece) for piece in pieces):
        return [text]
    values: list[str] = []
    for piece in pieces:
        if ends := re.fullmatch(r"(-?\d{1,18})\.\.(-?\d{1,18})", piece):
            first, last = map(int, ends.groups())
            _require_few(spec, abs(last - first) + 1)
            step = 1 if first <= last else -1
            values += map(str, range(first, last + step, step))
        elif re.fullmatch(r"-?[\d.]+\.\.-?[\d.]+", piece):
            raise SpecError(f"{spec!r}: a range takes two whole numbers. List other values, as in 0.5|1|2.")
        else:
            values.append(piece)
    return values


def _require_few(spec: str, count: int) -> None:
    if count > MOST_IN_A_SWEEP:
        raise SpecError(f"{spec!r} sweeps {count:,} values, over the limit of {MOST_IN_A_SWEEP}")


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
        annotation = _type_of(cls, fields[key])
        try:
            values[key] = _convert(text, annotation)
        except ValueError:
            raise SpecError(f"{cls.name}: {key} must be {_expected(annotation)}, not {text!r}") from None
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
    """The first reading of the text that fits the type."""
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Literal:  # msgspec takes no float among the choices.
        return arguments[[_text_of(choice) for choice in arguments].index(text)]
    pieces = [piece.strip() for piece in text.split(",") if text]
    for reading in (*_readings(text), [_readings(piece)[0] for piece in pieces], pieces):
        with suppress(msgspec.ValidationError):
            return msgspec.convert(reading, annotation, dec_hook=lambda kind, value: kind(value))
    raise ValueError(text)


def _readings(text: str) -> list[Any]:
    """Python reads the numbers, since JSON's grammar has no `.5` or `+3`."""
    readings: list[Any] = []
    for kind in (int, float):
        with suppress(ValueError, OverflowError):
            readings += [kind(text)] if math.isfinite(kind(text)) else []
    return [*readings, *([_WORDS[text.lower()]] if text.lower() in _WORDS else []), text]


def _expected(annotation: Any) -> str:
    arguments = [each for each in typing.get_args(annotation) if each is not ...]
    if typing.get_origin(annotation) is Literal:
        return "one of " + ", ".join(filter(None, map(_text_of, arguments)))
    return " or ".join(dict.fromkeys(map(_expected, arguments))) or _EXPECTED.get(annotation, "text")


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
