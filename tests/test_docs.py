"""The README and the manual: their code runs, and their links lead somewhere."""

import doctest
import io
import re
import shlex
from importlib.util import find_spec
from pathlib import Path

import interface
import pytest

import liarsolve as ls
from liarsolve.game.hands import all_hands

ROOT = Path(__file__).parent.parent
PAGES = {
    page: page.read_text(encoding="utf-8")
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
}
COMMANDS = interface.commands()
# Added to each command that takes them, so that even five dice a cup take a moment.
ROUGHLY = {"--target": "0.9", "--max-seconds": "1"}


def pages_with(pattern):
    found = [page for page, text in PAGES.items() if re.search(pattern, text)]
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


def examples_only(text):
    """The page with all else blanked, so that a failure names the page's own line."""
    parts = re.split(r"(?ms)(?<=^```pycon\n)(.*?)(?=^```)", text)
    return "".join(part if i % 2 else "\n" * part.count("\n") for i, part in enumerate(parts))


@pages_with("```pycon")
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = examples_only(PAGES[page])
    if not find_spec("open_spiel"):  # an extra, whose example is the last on its page
        source = source.partition(">>> from open_spiel")[0]
    test = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    report = []
    failed, attempted = runner.run(test, out=report.append)
    assert attempted and not failed, "".join(report)


def shell_commands(text):
    """The arguments of each call of liarsolve in the page's `sh` blocks."""
    for block in re.findall(r"(?ms)^```sh\n(.*?)^```", text):
        for line in re.split("\n|&&", block):
            program, *args = shlex.split(line, comments=True) or [""]
            if Path(program).name == "liarsolve":
                yield args


def flags_of(args):
    """The flags of the subcommand that these arguments call, if they call one."""
    command = COMMANDS.get(args[0]) or COMMANDS.get(" ".join(args[:2]))
    return interface.flags(command) if command else set()


@pytest.fixture(scope="module")
def solution():
    return ls.solve("chuiniu", "2v2", target=0.05)


@pages_with(r"```sh\n[^`]*liarsolve ")
def test_shell_examples(page, cli, solution, briefly_fitted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    # The files that pages take as given.
    solution.save("round.liar")
    solution.export("table.csv", depth=0)
    rows = (f"[],{list(hand)},3x6,1".replace(", ", " ") for hand in all_hands(6, 5))
    Path("his-openings.csv").write_text("\n".join(["history,hand,action,probability", *rows]))
    for args in shell_commands(PAGES[page]):
        rough = [f"{flag}={value}" for flag, value in ROUGHLY.items() if flag in flags_of(args)]
        # A command that needs a cluster is only parsed.
        outcome = cli(*args, *(["--help"] if "--scheduler" in args else rough))
        assert outcome.status == 0, f"liarsolve {shlex.join(args)}: {outcome.err}"


@pages_with("`liarsolve ")
def test_commands_in_the_text_exist(page):
    for args in map(str.split, re.findall("`liarsolve ([a-z][^`]*)`", PAGES[page])):
        assert {word for word in args if word.startswith("--")} | {"--json"} <= flags_of(args), args


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", PAGES[page])
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pages_with(r"\]\(")
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / path).resolve() if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
    for path in re.findall('<img src="(.*?)"', PAGES[page]):
        assert (page.parent / path).exists(), path


def test_the_readme_has_its_two_commands_for_windows_too():
    posix, windows = (
        re.findall(f"```{shell}\n(.* -m venv .*)", PAGES[ROOT / "README.md"])
        for shell in ("sh", "bat")
    )
    expected = [line.replace("python3", "py").replace("/bin/", "\\Scripts\\") for line in posix]
    assert len(posix) == 2 and windows == expected


def test_the_readme_links_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)\)", PAGES[ROOT / "README.md"]))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_architecture_names_files_that_exist():
    named = re.findall(r"`([\w/*]+\.py)`", PAGES[ROOT / "docs" / "architecture.md"])
    sources = [*ROOT.glob("liarsolve/**/*.py"), *ROOT.glob("tests/*.py")]
    assert named and not [name for name in named if not any(s.match(name) for s in sources)]
