"""Reads a result that was saved as JSON."""

import os
from pathlib import Path

import msgspec
import numpy as np

from ncdbench.components.registry import Files, as_list
from ncdbench.errors import InputError, require
from ncdbench.runs.result import FORMAT, NEWEST_FORMAT, Result
from ncdbench.tasks import result_classes


class _Header(msgspec.Struct):
    format: str
    format_version: int
    kind: str = ""


def load_result(path: str | os.PathLike[str]) -> Result:
    kinds = result_classes()
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        header = msgspec.json.decode(text, type=_Header)
        if header.format_version > NEWEST_FORMAT:
            raise InputError(
                f"{path} has result format {header.format_version}, from a newer ncdbench; this one reads "
                f"up to format {NEWEST_FORMAT}. Upgrade ncdbench."
            )
        if header.format != FORMAT or header.format_version < 1 or header.kind not in kinds:
            raise ValueError(f"it says that it is {header.format!r} {header.format_version}, {header.kind!r}")
        result = msgspec.json.decode(
            text, type=kinds[header.kind], dec_hook=lambda _, rows: np.array(rows, float)
        )
        result.check()
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save results with `-o RESULT.json`.") from error
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or is not an ncdbench result: {error}") from error
    return result


def report(path: Files, output: str | os.PathLike[str] | None = None) -> Result:
    """A saved result, or several benchmarks as one, also written to any `output`. Nothing is computed."""
    require(bool(paths := as_list(path)), "report needs a saved result")
    result, *others = map(load_result, paths)
    if kinds := {each.kind for each in others} - {result.kind}:
        raise InputError(f"a {result.kind} result cannot be merged with one of {min(kinds)}")
    result = result.merged(others) if others else result
    if output is not None:
        result.save(output)
    return result
