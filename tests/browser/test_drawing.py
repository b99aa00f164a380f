from playwright.sync_api import expect

from benchmarks.harness import settle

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
