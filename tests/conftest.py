import gc
import json
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from liarsolve.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Each worker has one core, so more threads for BLAS would only spin. NumPy is not loaded yet.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Workers take the files in this order. In a new environment the first compiles the solver, while
# the other worker has files that do not need it. Then come the long ones, to end together.
ORDER = [
    "certificate",
    *["odds", "odds_questions", "notation", "round", "rules", "simd", "kernel_cache", "interrupts"],
    *["sound_play", "solve", "explorer", "matches", "charts", "match_jobs", "cards", "docs"],
    *["match_explorer", "examples", "sound_advice", "cli_streams", "exploit", "house_rules"],
    *["evaluate", "solution_file", "fit", "exact_value", "advice", "policies", "summary"],
]


def pytest_collection_modifyitems(items):
    places = {f"test_{name}.py": place for place, name in enumerate(ORDER)}
    items.sort(key=lambda item: places.get(item.path.name, len(ORDER)))


def pytest_collection_finish():
    # Numba, Matplotlib and the tests themselves stay to the end, so the collector can pass them by.
    gc.freeze()
    gc.set_threshold(50_000)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True, scope="session")
def caches(tmp_path_factory):
    """The folder of all the tests' caches. Fixtures that outlive a test share one of them."""
    folder = tmp_path_factory.mktemp("caches")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LIARSOLVE_CACHE", tempfile.mkdtemp(dir=folder))
        yield folder


@pytest.fixture(autouse=True)
def cache_folder(caches, monkeypatch):
    """Each test has an empty cache of its own, and never the user's."""
    folder = Path(tempfile.mkdtemp(dir=caches))
    monkeypatch.setenv("LIARSOLVE_CACHE", str(folder))
    return folder


@pytest.fixture
def briefly_fitted(monkeypatch):
    """Cards come from a few thousand rounds, for tests that do not ask how strong they are."""
    from liarsolve.cards import fitting

    monkeypatch.setattr(fitting, "STARTS", [(0, 10)])
    monkeypatch.setattr(fitting, "SKETCHING", [fitting.Step(3000, 0.2, 0.5)] * 2)
    monkeypatch.setattr(fitting, "POLISHING", [fitting.Step(3000, 0.05, 0.5)])
    monkeypatch.setattr(fitting, "SCORING_ROUNDS", 6000)
    monkeypatch.setattr("liarsolve.cards.figures.TRIALS", 20_000)
    monkeypatch.setattr("liarsolve.cards.figures.SECONDS", 600)  # however busy the machine


@pytest.fixture
def cli(capsys):
    """Run the command in this process: cli("rules", "chuiniu").out."""

    def run(*args):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
