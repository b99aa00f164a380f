"""`bellman-lab site`: what its files hold, what they never hold, and what it leaves alone."""

import base64
import gzip
import json
import re
from html import unescape

import pytest
from bs4 import BeautifulSoup

from pages.teaching.site import command, folder
from pages.teaching.site.markup import Markup
from tests.driver import visit

PLAN = r"""
version = 3
title = "<i>Boats</i>"
summary = "<script>alert(1)</script>"

[[steps]]
title = "</h2><img src=x onerror=1>"
link = "basics?basics_voyage=ne&basics_gamma=0.8"
before = "basics?basics_voyage=ne"
prose = '''<script>1</script> [a](http://example.org) ![b](http://example.org/b.png)
$\href{http://example.org}{c}$'''
predict = true
question = 'Is $\mathbb E\mathcal T$ <b>less</b>?'
choices = ["<u>Yes</u>", "No"]
correct = 1
answer = "Later rewards count for less."
afterwards = "The best return is {{best_return}}."
note = "SECRET note"
slider = "basics_gamma"
stops = [0.5, 0.95]

[[homework]]
title = "Sum"
question = "What is the sum?"
answer = "SECRET solution"
value = "123456"
"""


def build(tmp_path, *words, plan=PLAN, name="boats"):
    (tmp_path / f"{name}.toml").write_text(plan, encoding="utf-8")
    command.main([str(tmp_path / "site"), str(tmp_path / f"{name}.toml"), *words])
    return tmp_path / "site"


def contents(site):
    return {
        path.relative_to(site).as_posix(): path.read_bytes() for path in site.rglob("*") if path.is_file()
    }


def frames_of(site, figure):
    script = (site / figure["data-scenes"]).read_text(encoding="utf-8")
    data = json.loads(script.partition("=")[2].removesuffix(";"))
    return json.loads(gzip.decompress(base64.b64decode(data["frames"])))["frames"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build(tmp_path_factory.mktemp("site"), "--app", "https://app.example/lab/")


@pytest.fixture(scope="module")
def article(site):
    return BeautifulSoup((site / "boats.html").read_bytes(), "html.parser")


def test_it_holds_the_answers_but_no_note_or_solution(site, article):
    assert "Later rewards count for less." in article.text and "What is the sum?" in article.text
    packed = json.dumps([frames_of(site, figure) for figure in article.select("figure")]).encode()
    pages = [content for name, content in contents(site).items() if name != "assets/vega.js"]
    assert not [content for content in (packed, *pages) if b"SECRET" in content or b"123456" in content]


def test_a_plans_text_stays_text(site, article):
    index = BeautifulSoup((site / "index.html").read_bytes(), "html.parser")
    for page in (article, index):
        assert "<i>Boats</i>" in page.body.text and "<script>alert(1)</script>" in page.body.text
        assert not page.body.select("script, img, i, u, [onerror]")
    assert "<u>Yes</u>" in article.text and "<b>less</b>" in article.text
    outside = {link["href"].split("?")[0] for link in article.select('[href*="//"]')}
    assert outside == {"https://app.example/lab/", "https://app.example/lab/basics"}


def test_every_file_that_it_names_is_in_it(site, article):
    named = [tag.get("src") or tag.get("data-scenes") for tag in article.select("[src], [data-scenes]")]
    fonts = re.findall(r"url\((?!data:)(.*?)\)", (site / "assets/site.css").read_text(encoding="utf-8"))
    assert len(named) == 4 and len(fonts) > 10
    assert {*named, *(f"assets/{font}" for font in fonts)} <= set(contents(site))


@pytest.mark.slow
def test_each_stop_says_what_the_app_says_at_its_link(site, article):
    stops = frames_of(site, article.select("figure")[1])
    assert [stop["texts"]["stop"] for stop in stops] == [["0.5"], ["0.8"], ["0.95"]]
    assert article.select_one(".slider input")["value"] == "1"
    for stop in stops:
        texts = {name: html for name, (html, *_) in stop["texts"].items()}
        app = visit(unescape(re.search(r'lab/(.*?)"', texts["app"])[1]))
        takeaway = app.get_by_key("takeaway").markdown[0].value
        assert Markup().paragraphs(takeaway) in texts["finding"]
        assert re.search(r"is ([\d.]+)\.", texts["afterwards"])[1] in takeaway


def test_blackboard_and_script_letters_have_their_fonts(article):
    assert [article.select_one(f".question .{font}").text for font in ("mathbb", "mathcal")] == ["E", "T"]


def test_a_formula_keeps_the_comma_after_it():
    html = BeautifulSoup(Markup().paragraphs("So $x$ and $y$, or $z$"), "html.parser")
    assert [one.text.replace("yy", "y") for one in html.select(".punctuated")] == ["y,"]


def test_a_plan_that_fails_leaves_the_folder_as_it_was(tmp_path):
    broken = PLAN.replace("{{best_return}}", "{{gap}}")
    with pytest.raises(SystemExit, match=r'boats: Step 1 .* no "gap"'):
        build(tmp_path, plan=broken)
    assert not (tmp_path / "site").exists()
    before = contents(build(tmp_path))
    with pytest.raises(SystemExit):
        build(tmp_path, plan=broken)
    assert contents(tmp_path / "site") == before


def test_a_step_past_the_budget_is_refused_before_it_starts(tmp_path, monkeypatch):
    monkeypatch.setenv("BELLMAN_LAB_MAX_SECONDS", "1")
    plan = 'version = 3\ntitle = "T"\n[[steps]]\ntitle = "S"\nprose = "P"\nlink = "training?method=adam"'
    with pytest.raises(SystemExit, match=r"Step 1 .* allows 1 s"):
        build(tmp_path, plan=plan)


def test_a_new_site_replaces_the_old_one_and_keeps_other_files(tmp_path, capsys):
    site = build(tmp_path)
    assert "4/4" in capsys.readouterr().err
    (site / "CNAME").write_bytes(b"mine")
    old = contents(site)
    new = contents(build(tmp_path, plan=PLAN.replace("0.95]", "0.9]"), name="ships"))
    assert {name.split("/")[0] for name in old.keys() - new.keys()} == {"boats.html", "assets"}
    assert new["CNAME"] == b"mine" and b"app.example" not in new["ships.html"]


def test_a_list_of_version_1_is_read_and_deletes_nothing_outside_the_folder(tmp_path):
    (site := tmp_path / "site" / "assets").mkdir(parents=True)
    for path in (site.parent / "old.html", tmp_path / "outside"):
        path.touch()
    (site / "files.json").write_bytes(b'{"version": 1, "files": ["old.html", "../outside"]}')
    folder.write(site.parent, {"index.html": b""})
    assert not (site.parent / "old.html").exists() and (tmp_path / "outside").exists()


def test_a_page_of_the_users_own_is_never_replaced(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_bytes(b"mine")
    with pytest.raises(SystemExit, match=r"index\.html is not part of an earlier site"):
        build(tmp_path)
    assert contents(tmp_path / "site") == {"index.html": b"mine"}


@pytest.mark.parametrize(
    ("words", "name", "message"),
    [((), "Index", "Two pages would be called index.html"), (("nowhere",), "boats", "neither a file nor")],
)
def test_a_bad_name_is_refused(tmp_path, words, name, message):
    with pytest.raises(SystemExit, match=message):
        build(tmp_path, *words, name=name)


@pytest.mark.parametrize("address", ["javascript:alert(1)", "example.org", "https://example.org/?dt=1"])
def test_the_app_must_be_a_plain_web_address(tmp_path, capsys, address):
    with pytest.raises(SystemExit):
        build(tmp_path, "--app", address)
    assert "it must be like https://" in capsys.readouterr().err
