"""A cached kernel is used only if it is whole and made from today's source."""

import ast
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import liarsolve as ls
from liarsolve.jit.cache import compiled_in

PACKAGE = Path(ls.__file__).parent
KERNEL = """from liarsolve.game.bids import ENS
from liarsolve.jit import kernel


@kernel
def answer():
    return ENS
"""
RUN = "from liarsolve.probe import answer as a; print(a(), len(a.stats.cache_hits))"
FULL_DISK = """import os
def full(*_): raise OSError(28, "No space left on device")
os.replace = full
"""


def test_an_upgrade_a_failed_write_or_damage_never_runs_old_code(tmp_path):
    package = shutil.copytree(PACKAGE, tmp_path / "liarsolve", ignore=lambda *_: ["__pycache__"])
    (package / "probe.py").write_text(KERNEL)
    env = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "kernels")}

    def run(first=""):
        command = sys.executable, "-B", "-c", first + RUN
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        return done.stdout.split(), done.stderr

    assert [run()[0], run()[0]] == [[str(ls.ENS), "0"], [str(ls.ENS), "1"]]
    with open(package / "game" / "bids.py", "a") as source:
        source.write("ENS = 77\n")
    printed, said = run(FULL_DISK)
    assert printed == ["77", "0"] and str(tmp_path / "kernels") in said
    assert run()[0] == ["77", "0"]
    (stored,) = (tmp_path / "kernels").rglob("*.nbc")
    stored.write_bytes(stored.read_bytes()[:-9])
    assert run()[0] == ["77", "0"]


SOURCES = {path: path.read_text(encoding="utf-8") for path in sorted(PACKAGE.rglob("*.py"))}
COMPILED = [path for path, text in SOURCES.items() if "\n@kernel" in text or "\n@step" in text]


@pytest.mark.parametrize("path", COMPILED, ids=lambda path: path.stem)
def test_the_digest_covers_every_constant_and_step_that_is_compiled_in(path):
    name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
    module, covered = vars(importlib.import_module(name)), compiled_in(path)
    tree = ast.parse(SOURCES[path])
    used = {
        node.id
        for function in tree.body
        if {"kernel", "routine", "step"}
        & set(map(ast.unparse, getattr(function, "decorator_list", ())))
        for statement in function.body
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and node.id in module
    }
    defined = {
        getattr(node, "name", None) or node.id
        for file in covered
        for node in ast.walk(ast.parse(SOURCES[file]))
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    }
    assert used and used - {"np", "math"} <= defined
