"""A page in a frame on a course's site, which is another site than the app's."""

import re
import sys
from contextlib import contextmanager
from html import escape

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, STREAMLIT, free_port, listening, serve

MANUAL = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
FRAME = re.search(r"<iframe.*?</iframe>", MANUAL, re.DOTALL)[0]
FLAGS = re.findall(r"--server\.xsrf\S+=\w+", MANUAL)
TABLE = {"name": "rewards.csv", "mimeType": "text/csv", "buffer": b"state,up,down\n0,0,1\n1,1,0\n"}


@contextmanager
def course_site(folder):
    """To a browser, localhost and 127.0.0.1 are two sites, and both count as secure."""
    command = (sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(port := free_port()))
    with listening(command, port, cwd=folder):
        yield f"http://localhost:{port}/"


@pytest.mark.parametrize(("flags", "status"), [((), 403), (FLAGS, 204)])
def test_an_upload_in_a_frame_needs_the_manuals_flags(browser, tmp_path, flags, status):
    with serve((*STREAMLIT, "app.py", *flags)) as server, browser.new_context() as context:
        link = escape(f"{server.url}/rewards?scenario=table&embed=true")
        (tmp_path / "index.html").write_text(re.sub('src=".*?"', f'src="{link}"', FRAME), encoding="utf-8")
        with course_site(tmp_path) as address:
            page = context.new_page()
            page.set_default_timeout(60_000)
            page.goto(address)
            app = page.frame_locator("iframe")
            expect(app.locator(".st-key-takeaway")).to_be_visible()
            app.get_by_role("tab", name="Upload").click()
            with page.expect_response(lambda response: response.request.method == "PUT") as upload:
                app.locator("input[type=file]").set_input_files(TABLE)
            assert upload.value.status == status
            if flags:
                expect(app.locator(".st-key-takeaway")).to_contain_text("down has Barron norm")
                with page.expect_download():
                    app.get_by_role("button", name="Download this table").click()
            assert page.url == address
