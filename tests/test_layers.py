"""Imports run one way. The layers are in pyproject.toml."""

import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
from importlinter.cli import lint_imports

import liarsolve as ls

# The methods that close a cycle: `str(rules)` is worded in the rules' own notation, and a solution
# that solves its round again gets another solution.
HAND_OVERS = {
    ("liarsolve.game.rules", "liarsolve.game.plain_words"),
    ("liarsolve.solutions.solution", "liarsolve.solutions.again"),
}


def graph():
    options = {"exclude_type_checking_imports": True, "include_external_packages": True}
    return grimp.build_graph("liarsolve", cache_dir=None, **options)


def test_the_layers_hold_and_training_stays_out_of_the_certificate():
    assert lint_imports(str(Path(__file__).parents[1] / "pyproject.toml"), no_cache=True) == 0


def test_only_a_results_methods_close_a_cycle():
    imports, order = graph(), TopologicalSorter()
    for module in imports.find_descendants("liarsolve"):
        for used in imports.find_modules_directly_imported_by(module):
            if (module, used) not in HAND_OVERS:
                order.add(module, used)
    assert "liarsolve.cli" in order.static_order()  # which raises on a cycle


def test_the_referee_needs_only_the_standard_library():
    imports = graph()
    modules = imports.find_descendants("liarsolve.game")
    used = {
        name.split(".")[0] for m in modules for name in imports.find_modules_directly_imported_by(m)
    }
    assert used - sys.stdlib_module_names == {"liarsolve"}


def test_importing_the_package_loads_nothing_else():
    code = (
        "import sys, liarsolve; print(*[m for m in sys.modules if m.startswith(('liar', 'num'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["liarsolve"]


def test_every_public_name_exists():
    assert [name for name in ls.__all__ if not hasattr(ls, name)] == []
    assert not hasattr(ls, "nonsense")
