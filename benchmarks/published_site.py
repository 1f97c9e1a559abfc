"""The site's size and build time, and how soon each page moves over 80 ms and 10 Mbit/s.

python -m benchmarks.published_site [SITE] [--phone]

Without SITE, it first builds one from the shipped lessons.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.bench import LINKS, PROBE, print_table
from mlmap_cli.launch.command import shipped_course
from mlmap_cli.publish.site import build_site
from tools import lab
from tools.static_host import static_host

ROUND_TRIP, BITS_A_SECOND = LINKS["80 ms, 10 Mbit/s"]
DESKTOP = {"viewport": {"width": 1400, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 800}, "device_scale_factor": 2, "has_touch": True}
COLUMNS = {  # the format, the limit, and which of several values is worst
    "Loaded at the top, kB": (".0f", "under 1,000", max),
    "Of that, frames": (".0f", "", max),
    "First slider moves, s": (".1f", "under 3", max),
    "Moves painted": (".0%", "75%", min),
}
LOADED = """() => performance.getEntries().filter((entry) => entry.transferSize)
  .map((entry) => [entry.name, entry.transferSize / 1000])"""
# The quickest reader: she goes to the first slider the moment that there is one, and moves it.
FIRST_MOVE = """async () => {
  async function until(test) {
    while (!test()) {
      if (performance.now() > 30_000) throw new Error(`Nothing moved in ${location}`);
      await new Promise(requestAnimationFrame);
    }
  }
  const widgets = JSON.parse(document.getElementById("widgets").textContent);
  const isSlider = ({ kind }) => kind === "slider";
  const first = widgets.findIndex((each) => each.prerendered?.controls.some(isSlider));
  const figure = document.getElementById(`widget-${first}`);
  const slider = () => figure.querySelector(".mlmap-controls [type=range]:enabled");
  await until(slider);
  figure.scrollIntoView();
  const canvas = figure.querySelector("canvas");
  const before = canvas.ariaLabel;
  (await probe.holdSlider(0)).to(+slider().value > slider().max / 2 ? 0.2 : 0.8);
  await until(() => canvas.ariaLabel !== before);
  await new Promise(requestAnimationFrame);
  return performance.now() / 1000;
}"""


def build(site: Path) -> None:
    start = time.perf_counter()
    build_site(shipped_course(), site)
    minutes, cpu = (time.perf_counter() - start) / 60, sum(os.times()[:4])
    print(f"\nBuilt in {minutes:.1f} minutes on {os.cpu_count()} cores, with {cpu:.0f} s of CPU.")


def measure(chromium: Browser, url: str, screen: dict) -> list[float]:
    """Two visits, each with an empty cache."""
    with chromium.new_context(**screen) as context:
        page = context.new_page()
        page.goto(url)
        page.wait_for_selector("canvas[aria-label]")
        page.wait_for_timeout(700)  # for the sweeps of an explorer that is near the top
        loaded = dict(page.evaluate(LOADED))
    with chromium.new_context(**screen) as context:
        page = context.new_page()
        page.add_init_script(PROBE)
        link = context.new_cdp_session(page)
        link.send("Network.enable")
        speeds = dict.fromkeys(("downloadThroughput", "uploadThroughput"), BITS_A_SECOND / 8)
        conditions = {"offline": False, "latency": 1000 * ROUND_TRIP, **speeds}
        link.send("Network.emulateNetworkConditions", conditions)
        page.goto(url, wait_until="domcontentloaded")
        seconds = page.evaluate(FIRST_MOVE)
        moves = page.evaluate("() => { probe.install(); return probe.sweep(0, 1.5); }")
    frames = sum(size for name, size in loaded.items() if "/frames/" in name)
    return [sum(loaded.values()), frames, seconds, min(1, moves["painted"] / moves["offered"])]


def first_check(chromium: Browser, url: str) -> float:
    """The seconds from her first press of Check to the verdict, with Python still to load."""
    with chromium.new_context(**DESKTOP) as context:
        page = context.new_page()
        page.goto(url)
        start = time.perf_counter()
        page.locator(".exercise").first.get_by_role("button", name="Check").click()
        page.wait_for_selector(".verdict .mlmap-note", timeout=180_000)
        return time.perf_counter() - start


def report(site: Path, screen: dict) -> None:
    megabytes = sum(path.stat().st_size for path in site.rglob("*") if path.is_file()) / 1e6
    print(f"The whole site: {megabytes:.0f} MB. The limit is 100.")
    pages = [p for p in sorted(site.glob("*.html")) if 'class="explorer"' in p.read_text("utf-8")]
    with static_host(site) as url, lab.browser() as chromium:
        rows = {page.stem: measure(chromium, url + page.name, screen) for page in pages}
        if checked := [page for page in pages if "data-exercise=" in page.read_text("utf-8")]:
            seconds = first_check(chromium, url + checked[0].name)
            print(f"The first check, with no delay on the network: {seconds:.0f} s.")
    forms, limits, picks = zip(*COLUMNS.values(), strict=True)
    columns = zip(*rows.values(), strict=True)
    rows["Worst"] = [worst(column) for worst, column in zip(picks, columns, strict=True)]
    written = [[name, *map(format, row, forms)] for name, row in rows.items()]
    print_table(["Page", *COLUMNS], [*written, ["Aim", *limits]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("site", nargs="?", type=Path, metavar="SITE")
    parser.add_argument("--phone", action="store_true", help="390 pixels wide, at pixel ratio 2")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        site = arguments.site or Path(scratch)
        if not arguments.site:
            build(site)
        report(site, PHONE if arguments.phone else DESKTOP)


if __name__ == "__main__":
    main()
