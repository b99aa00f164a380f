"""Take the README's picture: the first screen of Home."""

import os
import tempfile
from pathlib import Path

from benchmarks.harness import ROOT, chromium, serve, settle

SAILING_MILLISECONDS = 1000
"""Long enough for the boats to leave tracks."""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BELLMAN_LAB_STORE"] = str(Path(folder, "store.sqlite3"))
        with serve() as server, chromium() as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 704})
            page.goto(server.url)
            settle(page)
            page.wait_for_timeout(SAILING_MILLISECONDS)
            page.screenshot(path=ROOT / "docs/home.png")


if __name__ == "__main__":
    main()
