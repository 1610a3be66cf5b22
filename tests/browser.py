"""The explorer in headless Chromium."""

import os
import re
import shutil
from contextlib import contextmanager

import pytest

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
# With no GPU to emulate, and no new frame or process for each page, it takes far less work.
_LEAN = ["--disable-gpu", "--disable-features=RenderDocument,SpareRendererForSitePerProcess"]

# Each is one call to the browser, since the calls take most of these tests' time.
_READY = """async () => {
    do await new Promise(go => setTimeout(go));
    while (document.body.ariaBusy !== "false" || document.querySelector("[aria-busy=true]"));
    lastTap = null;
}"""
_TAP = """async selector => {
    const target = [...document.querySelectorAll(selector)].find(one => one.checkVisibility());
    target.scrollIntoView({ block: "center" });
    const { x, y, width, height } = target.getBoundingClientRect();
    const hit = document.elementFromPoint(x + width / 2, y + height / 2);
    if (!target.contains(hit)) throw Error(`${selector} is covered`);
    target.click();
    await (READY)();
}""".replace("READY", _READY)


@contextmanager
def open_tab():
    """One tab for a whole file of tests, since each new one costs a process."""
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with api.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=chromium, chromium_sandbox=not as_root, args=_LEAN
        )
        yield Tab(browser.new_page(offline=True))


def number(text):
    """A figure on the page, as a number."""
    if text in ("always", "never"):
        return float(text == "always")
    return float(text.strip("<>≈%")) / (100 if "%" in text else 1)


def certainties(text):
    """Each chance in the text that reads as 0% or 100%."""
    return re.findall(r"(?<![\d.])(?:0|100)(?:\.0+)?%", text)


class Tab:
    """What a user does and sees. Any script error, or request for another file, is a fault."""

    def __init__(self, page):
        self.page, self.faults, self._files = page, [], []
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda message: self.faults.append(message.text))
        page.on("request", self._check_request)

    def _check_request(self, request):
        if not request.url.startswith(tuple(self._files)):
            self.faults.append(request.url)

    def open(self, path, fragment="", viewport=PHONE):
        self._files.append(path.as_uri())
        self.page.set_viewport_size(viewport)
        self.page.goto(path.as_uri() + fragment)
        return self.ready()

    def ready(self):
        """Wait for the figures, and count the time as a pause between taps."""
        self.page.evaluate(_READY)
        return self

    def follow(self, fragment):
        """Edit the address."""
        self.page.evaluate("hash => { location.hash = hash; }", fragment)
        return self.ready()

    def reload(self):
        self.page.reload()
        return self.ready()

    def back(self):
        self.page.evaluate(
            "() => new Promise(go => { addEventListener('popstate', () => go()); history.back(); })"
        )
        return self.ready()

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def read(self, selector, reading):
        """A JavaScript expression of `one`, for each such element."""
        script = f"selector => [...document.querySelectorAll(selector)].map(one => {reading})"
        return self.page.evaluate(script, selector)

    def text(self, selector):
        (text,) = self.read(selector, "one.checkVisibility() ? one.innerText : ''")
        return text

    def tap(self, selector):
        """Tap the first such thing that is shown. Nothing may lie over it."""
        self.page.evaluate(_TAP, selector)
        return self

    def type(self, selector, text):
        """Type over a field, key by key. Setting its value would hide a key that is swallowed."""
        self.read(selector, "(one.focus(), one.select())")
        self.page.keyboard.type(text)
        return self.ready()

    def type_hand(self, text):
        return self.type("#hand", text)

    def type_bid(self, text):
        return self.type("#bid", f"{text}\n")

    def say(self, move):
        """Tap the move on the pad."""
        if str(move) not in self.moves("#moves"):
            self.tap("#higher")
        return self.tap(f'#moves [data-move="{move}"]')

    def moves(self, within):
        return self.read(f"{within} [data-move]", "one.dataset.move")

    def bids(self):
        return [name for name in self.moves("#trail") if name]

    def plays(self, within="#answer"):
        """By move: its share, and then whatever figures are shown beside it."""
        cells = "[...one.cells].slice(1).map(cell => cell.textContent)"
        move = "one.querySelector('button').dataset.move"
        rows = self.read(f"{within} tr:has(td)", f"[{move}, ...{cells}]")
        return {name: [*map(number, cells)] for name, *cells in rows}

    def on_first_screen(self, selector):
        box = "one.getBoundingClientRect()"
        upright = f"{box}.height && {box}.top >= 0 && {box}.bottom <= innerHeight"
        return self.read(selector, f"{upright} && document.body.scrollWidth <= innerWidth")[0]

    def assert_plays(self, strategy, within="#answer"):
        """The shares are these, and any advice is one of their moves."""
        played = {str(action): chance for action, chance in strategy.items() if chance}
        shares = {name: share for name, (share, *_) in self.plays(within).items() if share}
        assert shares == pytest.approx(played, abs=1.1e-3)
        assert within != "#answer" or self.moves("#advice")[0] in played
