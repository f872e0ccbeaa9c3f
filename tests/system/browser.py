"""Real Chromium for the tests of the web pages, and what a visitor does in it."""

import functools
import os
import re
import shutil
import site
import sys

import pytest
from support import ROOT, unique_name, wait_until
from support.waiting import PATIENCE_S

# Notes the text that canvases draw and the herald shows, which can come and go between two looks.
RECORDER = """
window.drawn = new Set();
window.heralded = [];
const fillText = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (text, ...rest) {
  drawn.add(text);
  fillText.call(this, text, ...rest);
};
new MutationObserver((changes) => {
  for (const { target, addedNodes } of changes)
    if (target.id === "herald") heralded.push(...[...addedNodes].map((node) => node.textContent));
}).observe(document, { childList: true, subtree: true });
// Software drawing at full rate would take the processor from the server under test.
window.requestAnimationFrame = (draw) => setTimeout(draw, 200);
"""

NO_WEBGL = """
const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
  return kind.includes("webgl") ? null : getContext.call(this, kind, ...rest);
};
"""

# The first line is Chromium's own window, which costs twice as much as a tab. This list replaces Playwright's, so it
# also has what would disturb a test, and what would call other hosts.
UNWANTED_FEATURES = """
WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup PreloadTopChromeWebUI InitialWebUI WebUIReloadButton
HttpsUpgrades PaintHolding DestroyProfileOnBrowserClose
AimEnabled LensOverlay MediaRouter NetworkTimeServiceQuerying OptimizationHints PreconnectToSearch
""".split()  # noqa: SIM905


@pytest.fixture(scope="module")
def new_visitor():
    """Makes tabs in one browser. Their maker closes them and looks at their errors."""
    site.addsitedir(str(ROOT / f"build/web/venv/lib/python3.{sys.version_info.minor}/site-packages"))
    from playwright.sync_api import sync_playwright

    program = os.environ.get("TICKSTONE_TEST_CHROMIUM") or shutil.which("chromium")
    assert program, "install chromium, or name a browser in TICKSTONE_TEST_CHROMIUM"
    with sync_playwright() as playwright:
        flags = [
            "--disable-gpu",
            "--enable-unsafe-swiftshader",
            f"--disable-features={','.join(UNWANTED_FEATURES)}",
        ]
        yield functools.partial(Visitor, playwright.chromium.launch(executable_path=program, args=flags))


@pytest.fixture
def visit(new_visitor):
    """visit(stack) opens a tab. A console error, or markup that got into the page, fails the test."""
    visitors = []

    def make(stack, url=None, **options):
        visitors.append(new_visitor(stack, url, **options))
        return visitors[-1]

    yield make
    injected = sum(visitor.page.locator("u, img[src=x]").count() for visitor in visitors)
    for visitor in visitors:
        visitor.page.close()
    assert [error for visitor in visitors for error in visitor.errors] == []
    assert injected == 0


class Visitor:
    """One tab with its own storage. `errors` has console errors, exceptions and requests to other hosts."""

    def __init__(self, browser, stack, url=None, *, webgl=False, size=(1024, 640), touch=False):
        """Software WebGL is slow, so a tab has none unless it asks, and its pages use the canvas painter."""
        self.stack = stack
        self.url = url or stack.url
        self.errors, self.warnings, self.requests = [], [], []
        self.page = browser.new_page(viewport={"width": size[0], "height": size[1]}, has_touch=touch)
        self.page.set_default_timeout(PATIENCE_S * 1000)
        self.page.add_init_script(RECORDER if webgl else RECORDER + NO_WEBGL)
        self.page.on("console", lambda line: line.type == "warning" and self.warnings.append(line.text))
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("request", lambda sent: self._note(sent.url.removeprefix("blob:")))

    def _note(self, url):
        self.requests.append(url.removeprefix(self.url))
        if not url.startswith((self.url + "/", "data:")):
            self.errors.append(url)

    def open(self, path):
        self.response = self.page.goto(self.url + path)
        return self

    def button(self, name, within="body"):
        return self.page.locator(within).get_by_role("button", name=name).first

    def press(self, name, within="body"):
        self.button(name, within).press("Enter")

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).press("Enter")

    def sees(self, text, within="body"):
        self.page.locator(within).get_by_text(text).first.wait_for()

    def until(self, script, argument=None):
        return wait_until(lambda: self.page.evaluate(script, argument), script)

    def sees_drawn(self, text):
        self.until("text => drawn.has(text)", text)

    def excuse(self, pattern):
        """Forgets the errors that the browser itself logs for a refusal or an outage that a test has caused."""
        self.errors[:] = [error for error in self.errors if not re.search(pattern, error)]

    def unlock(self, token=None):
        self.page.get_by_label("Operator's token").fill(token or self.stack.operator_token)
        self.page.keyboard.press("Enter")
        return self

    # On the play page

    def register(self):
        self.name = unique_name()
        self.open("/play")
        self.page.get_by_label("Name").fill(self.name)
        self.page.get_by_label("Password").fill("a long password")
        self.press("Register")
        self.page.get_by_label("Repeat password").fill("a long password")
        self.page.keyboard.press("Enter")
        self.sees(self.name, "#vitals")
        return self

    @property
    def me(self):
        """As the server has it."""
        return self.stack.inspect("tick", what="player", key=self.name)["self"]

    def admin(self, action, **fields):
        self.stack.admin(action, name=self.name, **fields)

    def teleport(self, x, z):
        self.admin("teleport", x=x, z=z)

    def on_stage(self, body, argument=None):
        """Waits until `body` gives something true. It may use the play page's `stage` and its `entities`."""
        prelude = """const { stage } = await import("/src/play/main.js");
            const entities = [...stage.scene.actors.values()].map((actor) => actor.entity);"""
        return self.until(f"async (wanted) => {{ {prelude} {body} }}", argument)

    def entity(self, **wanted):
        return self.on_stage(
            "return entities.find((e) => Object.keys(wanted).every((k) => e[k] === wanted[k]));", wanted
        )

    def click_place(self, x, z, **options):
        """Waits for the camera to come to rest on the player, then clicks the ground."""
        me = self.me
        position = self.on_stage(
            """const { place } = stage.camera;
            const { x, y } = stage.camera.project(wanted);
            return stage.view && Math.hypot(place.x - wanted.me.x, place.z - wanted.me.z) < 0.03 && { x, y };""",
            {"x": x, "z": z, "me": {"x": me["x"], "z": me["z"]}},
        )
        self.page.locator("#stage").click(position=position, force=True, **options)

    def tap_key(self, code):
        """Down and up in one go, since each update between them would walk on."""
        self.page.evaluate(
            "code => ['keydown', 'keyup'].forEach((type) => stage.dispatchEvent(new KeyboardEvent(type, { code })))",
            code,
        )

    def target(self, slot):
        return self.page.evaluate(
            "s => Number(document.querySelector(`.target[data-slot='${s}']`)?.dataset.id ?? 0)", slot
        )
