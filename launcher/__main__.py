"""The `bellman-lab` command. The wheel puts this file beside app.py."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    """Start the app, with any flags of `streamlit run`. Streamlit finds the theme beside the script."""
    cli.main(["run", str(Path(__file__).with_name("app.py")), *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
