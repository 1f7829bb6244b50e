import os
import subprocess
import sys

import pytest

SOURCES = {
    "__init__.py": "",
    "constants.py": "STEP = 1",
    "step_kernel.py": """
from ncdbench_plugins.compressors.native.jit import inline
from coder.constants import STEP

@inline
def step(value):
    return value + STEP
""",
    "inner/__init__.py": "",
    "inner/loop_kernel.py": """
from ncdbench_plugins.compressors.native.jit import kernel
from ..step_kernel import step

@kernel
def loop(value):
    return step(value)
""",
}


@pytest.fixture
def package(tmp_path):
    (tmp_path / "coder/inner").mkdir(parents=True)
    for name, source in SOURCES.items():
        (tmp_path / "coder" / name).write_text(source)
    return tmp_path / "coder"


def python(code, **settings):
    command = [sys.executable, "-B", "-c", code]
    return subprocess.run(command, capture_output=True, text=True, check=True, **settings).stdout.split()


def run(package, first=""):
    """The kernel's result in a new process, and whether its machine code came from disk."""
    home = str(package.parent / "home")
    environment = os.environ | {"HOME": home, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": ""}
    code = first + "\nfrom coder.inner.loop_kernel import loop; print(loop(10), len(loop.stats.cache_hits))"
    result, hits = python(code, cwd=package.parent, env=environment)
    return int(result), hits == "1"


def test_machine_code_is_reused_until_an_import_is_edited_or_the_cache_is_damaged(package):
    assert run(package) == (11, False)
    (package / "unrelated.py").write_text("")
    assert run(package) == (11, True)
    (package / "constants.py").write_text("STEP = 2")
    assert run(package) == (12, False)
    for path in package.rglob("*.nb?"):
        path.write_bytes(b"damaged")
    assert run(package) == (12, False)


@pytest.mark.skipif(sys.platform == "win32", reason="the environment does not move the user's folder")
def test_a_read_only_install_caches_in_the_users_folder_or_not_at_all(package):
    # A file in a folder's place stops even root, which permissions do not.
    (package / "inner/__pycache__").touch()
    (package.parent / "home").touch()
    assert run(package) == (11, False)
    (package.parent / "home").unlink()
    assert run(package) == (11, False)
    assert list((package.parent / "home").rglob("*.nbc"))


@pytest.mark.parametrize(
    "change",
    [
        "caching.FunctionCache.__init__ = None",
        "caching.FunctionCache.load_overload = caching.FunctionCache.save_overload = None",
        "del cpu.CPUTargetOptions.__base__.no_cfunc_wrapper",
    ],
)
def test_kernels_still_run_when_numbas_internals_change(package, change):
    assert run(package, f"from numba.core import caching, cpu; {change}") == (11, False)


def test_listing_the_native_coders_does_not_load_numba():
    code = """
import sys
from ncdbench_plugins.compressors import cm, fcm, fpaq0f, jbig
print(*(module.ncdbench_compressors()[0]().name for module in (cm, fcm, fpaq0f, jbig)))
print("numba" in sys.modules)
"""
    assert python(code) == ["cm", "fcm", "fpaq0f", "jbig", "False"]
