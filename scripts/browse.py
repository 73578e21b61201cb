"""Open pages of `lint map` in headless Chromium, and check them: `make test-page`.

Without arguments it takes the demo's page, and redraws the README's picture of it.
"""

import shutil
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from loadlint.commands import main as lint
from scripts import demo

SHOTS = demo.PAGE.parent / "screenshots"
PICTURE = demo.PAGE.parent.parent / "docs/page.png"
WIDTHS = {"desk": 1100, "phone": 360}
LEAST_CONTRAST = 4.5
# The lowest contrast of any text against the nearest background behind it, as WCAG defines it.
CONTRAST = """() => {
  const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(each => each / 255)
    .map(each => each <= 0.04045 ? each / 12.92 : ((each + 0.055) / 1.055) ** 2.4)
    .reduce((sum, each, at) => sum + each * [0.2126, 0.7152, 0.0722][at], 0.05);
  const behind = node => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour.endsWith(", 0)") ? behind(node.parentElement) : colour;
  };
  return [...document.querySelectorAll("main *")]
    .filter(node => [...node.childNodes].some(each => each.nodeType == 3 && each.data.trim()))
    .map(node => light(getComputedStyle(node).color) / light(behind(node)))
    .reduce((least, ratio) => Math.min(least, Math.max(ratio, 1 / ratio)), 21);
}"""


def faults(browser: Browser, file: Path) -> Iterator[str]:
    for (device, width), scheme in product(WIDTHS.items(), ("light", "dark")):
        size = {"width": width, "height": 800}
        page = browser.new_page(viewport=size, color_scheme=scheme, java_script_enabled=False)
        requests: list[str] = []
        page.on("request", lambda request, seen=requests: seen.append(request.url))
        page.goto(file.resolve().as_uri())
        top = {"x": 0, "y": 0, "width": width, "height": 2400}
        page.screenshot(path=SHOTS / f"{file.stem}-{device}-{scheme}.png", full_page=True, clip=top)
        if file == demo.PAGE and (device, scheme) == ("desk", "light"):
            page.screenshot(path=PICTURE, clip=top | {"height": 480})
        found = [*_faults_of(page), *(f"it asks for {url}" for url in requests[1:])]
        yield from (f"{file}, {device}, {scheme}: {fault}" for fault in found)
        page.close()


def _faults_of(page: Page) -> Iterator[str]:
    if page.locator("script").count():
        yield "it has a script"
    for _ in range(2000):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.tagName == 'SUMMARY'"):
            page.keyboard.press("Enter")
            break
    if page.locator("details").count() and not page.locator("details[open]").count():
        yield "the keyboard opens no fold"
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        yield "it is wider than the screen"
    if page.evaluate("[...document.links].some(a => !document.getElementById(a.hash.slice(1)))"):
        yield "a link leads nowhere"
    if (contrast := page.evaluate(CONTRAST)) < LEAST_CONTRAST:
        yield f"some text has a contrast of only {contrast:.1f}"


def main() -> None:
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        sys.exit("this needs chromium or google-chrome on PATH")
    SHOTS.mkdir(parents=True, exist_ok=True)
    if not sys.argv[1:]:
        with demo.inside_example():
            lint(["map", "--format", "html", "--output", str(demo.PAGE)])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        files = [Path(name) for name in sys.argv[1:]] or [demo.PAGE]
        found = [fault for file in files for fault in faults(browser, file)]
    print("\n".join(found) or f"The pages pass. The screenshots are in {SHOTS}")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
