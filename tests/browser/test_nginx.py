"""deploy/nginx.conf in a real nginx, in front of two replicas. Only its addresses are changed."""

import os
import shutil
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.harness import ROOT, free_port, listening, serve, settle
from tests.browser.steps import go
from core import continuous as ct

ENVIRONMENT = {"STREAMLIT_SERVER_BASE_URL_PATH": "bellman", "STREAMLIT_SERVER_COOKIE_SECRET": "for this test"}
TABLE = "state;été;hiver\r\n0;0,5;-0,25\r\n0,5;0;1\r\n1;0,5;0\r\n".encode("utf-8-sig")
MAIN_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    include site.conf;
}
"""


class Site:
    def __init__(self):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}/bellman"
        self.ports = {name: free_port() for name in ("bellman_1", "bellman_2")}
        self.running = {name: ExitStack() for name in self.ports}

    def config(self):
        text = (ROOT / "deploy/nginx.conf").read_text(encoding="utf-8")
        for address, port in zip(
            ("app1:8501", "app2:8501", "8080"), (*self.ports.values(), self.port), strict=True
        ):
            assert text.count(f" {address};") == 1
            text = text.replace(f" {address};", f" 127.0.0.1:{port};")
        return text

    def start(self, name):
        self.running[name].enter_context(serve(port=self.ports[name], env=ENVIRONMENT))

    def stop(self, name):
        self.running[name].close()


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not nginx:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    site, folder = Site(), tmp_path_factory.mktemp("nginx")
    (folder / "nginx.conf").write_text(MAIN_CONFIG, encoding="utf-8")
    (folder / "site.conf").write_text(site.config(), encoding="utf-8")
    with ExitStack() as stack:
        for name in site.ports:
            stack.callback(site.stop, name)
            site.start(name)
        with listening((nginx, "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"), site.port):
            yield site


def replica(context):
    return next(cookie["value"] for cookie in context.cookies() if cookie["name"] == "bellman_replica")


def download(page, label):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    return Path(started.value.path())


def upload_and_download(page, content):
    page.get_by_role("tab", name="Upload").click()
    before = page.url
    page.locator("input[type=file]").set_input_files(
        {"name": "rewards.csv", "mimeType": "text/csv", "buffer": content}
    )
    page.wait_for_url(lambda url: url != before)
    settle(page)
    return ct.Problem.from_table(download(page, "Download this table")).source


def test_visitors_from_one_address_spread_over_the_replicas_and_stick(site, page):
    first = set()
    for _ in range(30):
        page.context.clear_cookies()
        visits = []
        for _ in range(3):
            assert page.request.get(f"{site.url}/_stcore/health").ok
            visits.append(replica(page.context))
        assert len(set(visits)) == 1
        first.add(visits[0])
    assert first == set(site.ports)


@pytest.mark.parametrize("path", ["/", "/bellman"])
def test_short_addresses_lead_to_the_app_with_their_settings(site, page, path):
    response = page.request.get(f"http://127.0.0.1:{site.port}{path}?dt=0.3")
    assert response.ok
    assert response.url == f"{site.url}/?dt=0.3"


def test_a_first_visit_to_home_is_compressed_to_under_half(site, page):
    page.add_init_script("performance.setResourceTimingBufferSize(10_000)")
    page.goto(f"{site.url}/")
    settle(page)
    expect(page.locator(".stVegaLiteChart svg").first).to_be_visible()
    files = page.evaluate("""() => performance.getEntries().filter(file => file.decodedBodySize)
        .map(file => [file.name, file.encodedBodySize, file.decodedBodySize])""")
    _, sent, unpacked = zip(*files, strict=True)
    print(f"Home: {sum(sent) / 1e6:.2f} MB sent, {sum(unpacked) / 1e6:.2f} MB unpacked")
    assert sum(sent) < sum(unpacked) / 2


@pytest.mark.parametrize(
    ("headers", "encoding"),
    [({"Accept-Encoding": "gzip", "Via": "1.1 front"}, "gzip"), ({"Accept-Encoding": "identity"}, None)],
)
def test_compression_follows_what_is_asked_for_behind_another_proxy_too(site, page, headers, encoding):
    response = page.request.get(f"{site.url}/", headers=headers)
    assert response.headers.get("content-encoding") == encoding
    assert "Accept-Encoding" in response.headers["vary"]


def test_a_deep_link_trains_and_its_network_downloads(site, page):
    page.goto(f"{site.url}/training?norms=5,6,7&width=16&samples=512")
    settle(page)
    page.get_by_role("tab", name="Take it away").click()
    settle(page)
    network = ct.load_network(download(page, "Download the network"))
    assert ct.optimal_loss(network, ct.Problem((5, 6, 7))) < 1e-3
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_text(f"{site.url}/training?")).to_be_visible(timeout=90_000)


def test_a_visitor_moves_to_the_other_replica_with_the_same_settings_and_stays(site, page):
    page.goto(f"{site.url}/rewards?scenario=table&dt=0.3")
    settle(page)
    table = upload_and_download(page, TABLE)
    assert table.names == ("été", "hiver")
    assert table.columns == ((0.5, 0.0, 0.5), (-0.25, 1.0, 0.0))
    lost, settings = replica(page.context), parse_qs(urlsplit(page.url).query)
    takeaway = page.locator(".st-key-takeaway").inner_text()
    assert settings["dt"] == ["0.3"]

    try:
        with page.expect_websocket():
            site.stop(lost)
        page.wait_for_selector("[data-test-connection-state=CONNECTED]")
        settle(page)
        spare = replica(page.context)
        assert spare != lost
        # The menu clears the address, so the new session must have read it by now.
        go(page, "notation")
        go(page, "rewards")
        assert parse_qs(urlsplit(page.url).query) == settings
        assert page.locator(".st-key-takeaway").inner_text() == takeaway
        assert ct.Problem.from_table(download(page, "Download this table")).source == table
    finally:
        site.start(lost)

    assert upload_and_download(page, b"state,up,down\n0,0,1\n1,1,0\n").names == ("up", "down")
    assert replica(page.context) == spare
