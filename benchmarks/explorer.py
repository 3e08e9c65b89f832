"""The report's size, the time to write it, and how fast it loads and zooms in Chromium."""

import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import netpyramid
from benchmarks.inputs import DBLP, YEAST, data_file
from benchmarks.timing import print_table, side_by_side

NETWORKS = {"Krogan core": YEAST["Krogan core"], "BioGRID": YEAST["BioGRID"], "com-dblp": DBLP}
MOST_MEGABYTES = {"BioGRID": 5, "com-dblp": 25}

# Runs an action, and gives the milliseconds of each frame until the drawing is at rest.
_FRAMES = """async (action) => {
  const nextFrame = () => new Promise(requestAnimationFrame);
  const times = [performance.now()];
  action();
  do {
    await nextFrame();
    times.push(performance.now());
  } while (document.getElementById("stage").ariaBusy === "true");
  await nextFrame();
  return times.slice(1).map((time, i) => time - times[i]);
}"""


def writing(folder: Path) -> Iterator[tuple[object, ...]]:
    annotations = netpyramid.io.read_go(
        data_file("yeast/go-basic.obo.gz"), annotations=data_file("yeast/gene_association.sgd.gz")
    )
    netpyramid.build(netpyramid.read_network(data_file(YEAST["Collins"])))  # Loads the kernels.
    for name, file in NETWORKS.items():
        network, path = netpyramid.read_network(data_file(file)), folder / f"{name}.html"
        start = time.perf_counter()
        pyramid = netpyramid.build(network)
        building = time.perf_counter() - start
        if name in YEAST:
            pyramid = netpyramid.enrichment.annotate(pyramid, annotations)
        job = partial(netpyramid.explorer.write_html, pyramid, path)
        seconds = side_by_side({"report": job})["report"]
        megabytes = path.stat().st_size / 1e6
        yield name, pyramid.n_modules, building, seconds, megabytes, MOST_MEGABYTES.get(name)


def browsing(page: Page, folder: Path) -> Iterator[tuple[object, ...]]:
    def frames(action: str) -> list[float]:
        return page.evaluate(f"({_FRAMES})(() => {{ {action} }})")

    for name in NETWORKS:
        start = time.perf_counter()
        page.goto((folder / f"{name}.html").as_uri())
        page.wait_for_selector('#stage[aria-busy="false"]')
        load = time.perf_counter() - start
        opening = sum(frames('document.getElementById("show-map").click()'))
        # Into the largest module, on to its closest, and back out.
        targets = ("aside .row", "aside section:last-of-type .row", ".crumb")
        zooms = [frames(f'document.querySelector("{target}").click()') for target in targets]
        typing = 'search.value = "12"; search.dispatchEvent(new Event("input"))'
        every = [frame for zoom in zooms for frame in zoom]
        searching = sum(frames(typing))
        yield (
            name,
            load,
            opening,
            max(map(sum, zooms)),
            statistics.median(every),
            max(every),
            searching,
        )


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        raise SystemExit("Skipped: install chromium.")
    with tempfile.TemporaryDirectory() as folder:
        header = ("network", "modules", "build, s", "write report, s", "MB", "limit, MB")
        print_table(header, writing(Path(folder)))
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium)
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            header = (
                *("network", "load, s", "open map, ms", "zoom with 650 ms flight, ms"),
                *("median frame, ms", "longest frame, ms", "first search, ms"),
            )
            print_table(header, browsing(page, Path(folder)))


if __name__ == "__main__":
    main()
