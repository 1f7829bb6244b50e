"""Results as versioned JSON."""

import os
from pathlib import Path

import msgspec

from ncdbench.errors import InputError
from ncdbench.results.base import Result

FORMAT_VERSION = 1


class _Header(msgspec.Struct):
    format: str
    format_version: int
    kind: str = ""


def to_json(result: Result) -> str:
    header = _Header("ncdbench-result", FORMAT_VERSION, result.kind)
    return msgspec.json.encode(msgspec.structs.asdict(header) | msgspec.to_builtins(result)).decode() + "\n"


def load_result(path: str | os.PathLike[str]) -> Result:
    """Read a result that was saved as JSON."""
    kinds = {kind.kind: kind for kind in Result.__subclasses__()}
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        header = msgspec.json.decode(text, type=_Header)
        if header.format_version > FORMAT_VERSION:
            raise InputError(
                f"{path} has result format {header.format_version}, from a newer ncdbench; this one reads "
                f"up to format {FORMAT_VERSION}. Upgrade ncdbench."
            )
        if (header.format, header.format_version) != ("ncdbench-result", 1) or header.kind not in kinds:
            raise ValueError(f"it says that it is {header.format!r} {header.format_version}, {header.kind!r}")
        result = msgspec.json.decode(text, type=kinds[header.kind])
        result.rows()  # Lists whose lengths disagree fail here.
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save results with `-o RESULT.json`.") from error
    except (msgspec.DecodeError, ValueError, IndexError, RecursionError) as error:
        raise InputError(f"{path} is damaged, or is not an ncdbench result: {error}") from error
    return result


def report(path: str | os.PathLike[str], output: str | os.PathLike[str] | None = None) -> Result:
    """A saved result, also written to `output` if that is given. Nothing is computed."""
    result = load_result(path)
    if output is not None:
        result.save(output)
    return result
