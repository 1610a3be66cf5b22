"""Imports run one way. The layers are in pyproject.toml."""

import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
from importlinter.cli import lint_imports

import liarsolve as ls

# Results whose methods hand over to the modules that word, save or export them.
RESULTS = [
    "game.rules",
    "probability.exact",
    "solutions.solution",
    "matches.match",
    "reports.table",
]


def graph():
    options = {"exclude_type_checking_imports": True, "include_external_packages": True}
    return grimp.build_graph("liarsolve", cache_dir=None, **options)


def test_the_layers_hold_and_training_stays_out_of_the_certificate():
    assert lint_imports(str(Path(__file__).parents[1] / "pyproject.toml"), no_cache=True) == 0


def test_only_a_results_methods_close_a_cycle():
    imports, order = graph(), TopologicalSorter()
    for module in imports.find_descendants("liarsolve"):
        for used in imports.find_modules_directly_imported_by(module):
            line = imports.get_import_details(importer=module, imported=used)[0]["line_number"]
            in_method = module.removeprefix("liarsolve.") in RESULTS and indented(module, line)
            order.add(module, *[used] * (not in_method))
    assert "liarsolve.cli" in order.static_order()  # which raises on a cycle


def indented(module, line):
    path = Path(ls.__file__).parents[1] / f"{module.replace('.', '/')}.py"
    return path.read_text(encoding="utf-8").splitlines()[line - 1].startswith(8 * " ")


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
