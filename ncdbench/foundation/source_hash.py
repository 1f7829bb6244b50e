"""A hash of a module's source, so that editing it retires the sizes and machine code that it made."""

import ast
import hashlib
import site
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.machinery import all_suffixes
from importlib.util import resolve_name
from pathlib import Path


def importable(module_name: str) -> bool:
    """Whether a new process would find the same file for this loaded module."""
    loaded_from = getattr(sys.modules.get(module_name), "__file__", None)
    return module_name != "__main__" and loaded_from is not None and _locate(module_name) == Path(loaded_from)


def is_library(module_name: str) -> bool:
    top = module_name.partition(".")[0]
    file = getattr(sys.modules.get(top), "__file__", None)
    return top in sys.stdlib_module_names or (file is not None and _installed(Path(file)))


def module_hash(module_name: str) -> str:
    """Raises OSError if the loaded module has no source file."""
    file = getattr(sys.modules.get(module_name), "__file__", None)
    return source_hash(Path(file or "").read_bytes(), module_name)


def source_hash(source: bytes, module_name: str) -> str:
    """Covers all that the source imports, however indirectly, from its own package or the user's folders."""
    own_package = module_name.partition(".")[0]
    digest, seen = hashlib.sha256(source), {module_name}
    pending = sorted(_imports(source, getattr(sys.modules.get(module_name), "__package__", None) or ""))
    while pending:
        name = pending.pop()
        top = name.partition(".")[0]
        # The engine hashes the core once, for all plugins.
        if name in seen or top == "ncdbench" != own_package or top in sys.stdlib_module_names:
            continue
        seen.add(name)
        path = _locate(name)
        if path is None or (top != own_package and _installed(path)):
            continue
        imported = path.read_bytes()
        digest.update(imported)
        if path.suffix == ".py":
            pending += sorted(
                _imports(imported, name if path.stem == "__init__" else name.rpartition(".")[0])
            )
    return digest.hexdigest()


@lru_cache(maxsize=256)
def _imports(source: bytes, package: str) -> frozenset[str]:
    """Read from the text, since kernels and other slow modules are imported only when first used."""
    names = set()
    try:
        for node in _statements(ast.parse(source)):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and (package or not node.level):
                base = resolve_name("." * node.level + (node.module or ""), package)
                names |= {base, *(f"{base}.{alias.name}" for alias in node.names)}
    except (SyntaxError, ImportError):  # Python reports these if the code is ever run.
        pass
    return frozenset(names)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


def _locate(module_name: str) -> Path | None:
    """The module's file, found without importing it or its parents."""
    top, *parts = module_name.split(".")
    finders = (finder for finder in sys.meta_path if hasattr(finder, "find_spec"))
    spec = next(filter(None, (finder.find_spec(top, None) for finder in finders)), None)
    if spec is None:
        return None
    if not parts:
        return Path(spec.origin) if spec.origin and spec.has_location else None
    for folder in spec.submodule_search_locations or ():
        stem = Path(folder, *parts)
        for path in (stem / "__init__.py", *(stem.with_name(stem.name + end) for end in all_suffixes())):
            if path.is_file():
                return path
    return None


def _installed(path: Path) -> bool:
    """Another environment's packages count too, as when a .pth file lends PyTorch."""
    return "site-packages" in path.parts or any(path.is_relative_to(folder) for folder in _library_folders())


@cache
def _library_folders() -> set[str]:
    return {sysconfig.get_path("purelib"), *site.getsitepackages(), site.getusersitepackages()}
