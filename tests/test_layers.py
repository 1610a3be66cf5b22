"""Imports run one way."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import liarsolve as ls

PACKAGE = Path(ls.__file__).parent
# Modules at the top of the package, such as errors.py, lie below all of these.
LAYERS = [
    "game",
    "jit",
    "probability",
    "solver",
    "policies",
    "solutions",
    "matches",
    "analysis",
    "reports",
    "cli",
]
MODULES = [
    path for path in sorted(PACKAGE.rglob("*.py")) if path.parent != PACKAGE or path.name[0] != "_"
]


def height(name):
    return LAYERS.index(name) if name and (PACKAGE / name).is_dir() else -1


def imports(node, deferred=False):
    """Each imported name, and whether it is in a method or only there for type checking."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, deferred) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert node.level == 0, "imports are absolute"
        yield from ((f"{node.module}.{alias.name}", deferred) for alias in node.names)
    for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
    for child in ast.iter_child_nodes(node):
        yield from imports(child, deferred or for_types or isinstance(node, ast.ClassDef))


@pytest.mark.parametrize("path", MODULES, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_a_module_imports_only_from_below(path):
    layer = path.relative_to(PACKAGE).parts[0]
    for name, deferred in imports(ast.parse(path.read_text(encoding="utf-8"))):
        library, home, *_ = [*name.split("."), ""]
        if library != "liarsolve":
            assert layer != "game" or library in sys.stdlib_module_names
        # A result's methods, such as Solution.export, may hand over to a later layer.
        elif not (deferred and height(layer) >= height("probability") and home != "cli"):
            assert height(home) <= height(layer), f"{name} is in a later layer"


def test_importing_the_package_loads_nothing_else():
    code = (
        "import sys, liarsolve; print(*[m for m in sys.modules if m.startswith(('liar', 'num'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["liarsolve"]


def test_every_public_name_exists():
    assert [name for name in ls.__all__ if not hasattr(ls, name)] == []
    assert not hasattr(ls, "nonsense")
