"""The `bellman-lab` command. The wheel puts this file beside app.py."""

import importlib
import os
import sys
from pathlib import Path

from streamlit.web import cli

MODULES = {
    "check": "pages.teaching.checking",
    "mark": "pages.teaching.marking",
    "site": "pages.teaching.site.command",
    "solutions": "pages.teaching.solutions",
}
"""The subcommands that start no server."""
USAGE = """\
bellman-lab [FLAGS]                 Start the app, for this computer only.
bellman-lab room [FLAGS]            Start it for everyone on your network, such as a room with phones.
bellman-lab site FOLDER [PLAN ...]  Write the plans as static files. --app URL links them to the app.
bellman-lab check PLAN              List all of a plan's mistakes.
bellman-lab solutions PLAN          Print the homework's solutions.
bellman-lab mark PLAN FILES         Mark a folder or a zip of answer files. --output names the CSV.

FLAGS are those of `streamlit run`, such as --server.port=8600. `streamlit run --help` lists them."""


def main() -> None:
    """Run a subcommand, or start the app with any flags of `streamlit run`, which finds the theme beside it.

    The app listens on loopback, and after `room` on every interface. A flag or a variable overrides either.
    """
    app, words = Path(__file__).with_name("app.py"), sys.argv[1:]
    if words[:1] in (["--help"], ["-h"]):
        print(USAGE)
        return
    if words and words[0] in MODULES:
        sys.path.insert(0, str(app.parent))  # As Streamlit does for the app.
        importlib.import_module(MODULES[words[0]]).main(words[1:])
        return
    # Streamlit opens the browser at this name, and a browser keeps the answers for 127.0.0.1 apart.
    address = "localhost"
    if words[:1] == ["room"]:
        address, words = "0.0.0.0", words[1:]
    os.environ["STREAMLIT_SERVER_ADDRESS"] = os.environ.get("STREAMLIT_SERVER_ADDRESS") or address
    cli.main(["run", str(app), *words], prog_name="streamlit")


if __name__ == "__main__":
    main()
