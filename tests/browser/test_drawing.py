from playwright.sync_api import expect

from benchmarks.harness import ROOT, STREAMLIT, serve, settle
from pages.ui import internals

SMALL = "width=8&samples=256"


def test_the_theorems_terms_fit_a_phone(page, server):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{server.url}/bounds?{SMALL}")
    settle(page)
    theorem = page.locator(".katex-display", has_text="samples")
    assert theorem.evaluate("one => one.scrollWidth <= one.clientWidth + 2 && one.clientWidth <= 360")


def test_labels_stand_on_a_halo_above_every_line(page, server):
    for link, label in ((f"bounds?{SMALL}", "at width 8"), ("rates?sweep=dt&norms=5,5", "slope")):
        page.goto(f"{server.url}/{link}")
        settle(page)
        halo = page.locator(".stVegaLiteChart text[stroke]", has_text=label).first
        assert halo.get_attribute("stroke").lower() == page.get_by_test_id("stApp").evaluate(
            r"app => '#' + getComputedStyle(app).backgroundColor.match(/\d+/g)"
            ".map(n => (+n).toString(16).padStart(2, 0)).join('')"
        )


def test_the_last_picture_stays_in_view_while_the_next_is_computed(page, server):
    page.goto(
        f"{server.url}/effective_solution?norms={','.join(['9'] * 16)}&state_dim=2&gamma=0.995&dt=0.002"
    )
    page.locator(".stVegaLiteChart .mark-rect path").first.wait_for()
    takeaway = page.locator(".st-key-takeaway")
    before = takeaway.inner_text()
    page.evaluate("""() => new MutationObserver(() => {
        window.blank ||= !document.querySelector('.stVegaLiteChart .mark-rect path');
    }).observe(document.body, {subtree: true, childList: true})""")
    page.get_by_role("slider", name="Step size").press("ArrowRight")
    expect(takeaway).not_to_have_text(before)
    assert not page.evaluate("window.blank")


def test_the_maths_cuts_off_no_button_on_a_projector(page, server):
    for link in ("basics", "effective_solution"):
        page.goto(f"{server.url}/{link}?present=1")
        settle(page)
        page.get_by_text("The maths", exact=True).click()
        expect(page.locator(".st-key-statements")).to_be_visible()
        settle(page)
        expect(page.locator(".st-key-controls .stButtonGroup button").last).to_be_in_viewport(ratio=0.98)


MANY_MARKS = """
import streamlit as st

st.title("Marks")
spec = {"mark": {"type": "square", "color": "currentColor", "size": 1e4, "opacity": 1}}
st.vega_lite_chart({"x": range(2100)}, {**spec, "encoding": {"x": {"field": "x", "type": "quantitative"}}})
"""


def test_ink_on_a_canvas_follows_the_theme(page, tmp_path):
    (tmp_path / "marks.py").write_text(MANY_MARKS, encoding="utf-8")
    page.emulate_media(color_scheme="dark")
    script = internals.asset(ROOT / "pages/ui/charts/canvas_ink.js")
    page.add_init_script(f"addEventListener('DOMContentLoaded', () => {{ {script} }})")
    with serve((*STREAMLIT, "marks.py", "--browser.gatherUsageStats=false"), cwd=tmp_path) as server:
        page.goto(server.url)
        canvas = page.locator(".stVegaLiteChart canvas")
        expect(canvas).to_be_visible()
        settle(page)
        middle = "c => [...c.getContext('2d').getImageData(c.width / 2, c.height / 2, 1, 1).data]"
        assert min(canvas.evaluate(middle)) > 200
