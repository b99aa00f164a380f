"""The `bellman-lab` command. The wheel puts this file beside app.py."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    """Mark homework, or start the app with any flags of `streamlit run`, which finds the theme beside it."""
    app = Path(__file__).with_name("app.py")
    if sys.argv[1:2] == ["mark"]:
        sys.path.insert(0, str(app.parent))  # As Streamlit does for the app.
        from pages.teaching import marking

        marking.main(sys.argv[2:])
    else:
        cli.main(["run", str(app), *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
