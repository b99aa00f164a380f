"""A term is explained where it is first met."""

from playwright.sync_api import expect

from benchmarks.harness import settle
from pages.ui import glossary


def test_a_term_is_explained_by_hover_keyboard_and_tap(browser, server):
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True) as context:
        page = context.new_page()
        page.goto(f"{server.url}/rewards", timeout=120_000)
        settle(page)
        terms, tip = page.locator(".term"), page.locator("#term-meaning")
        names = terms.evaluate_all("terms => terms.map(term => term.dataset.term)")
        assert "Barron norm" in names and len(set(names)) == len(names)

        terms.first.hover()
        expect(tip).to_contain_text(glossary.TERMS[names[0]].meaning)
        page.locator("h1").hover()
        expect(tip).to_be_hidden()

        terms.first.focus()
        page.keyboard.press("Tab")
        expect(terms.nth(1)).to_have_accessible_description(tip.inner_text())
        expect(tip).to_contain_text(glossary.TERMS[names[1]].meaning)
        page.keyboard.press("Escape")
        expect(tip).to_be_hidden()

        for term, name in zip(terms.all(), names, strict=True):
            term.tap()
            expect(tip).to_contain_text(glossary.TERMS[name].meaning)
            expect(tip).to_be_in_viewport(ratio=1)
        page.locator("h1").tap()
        expect(tip).to_be_hidden()


def test_marks_follow_a_plain_pages_text_and_leave_formulas_code_and_links_alone(page):
    page.set_content(
        "<p><code>policy</code> <a href='#'>policy</a> <span class='katex'>policy</span></p>"
        "<p id='first'>A policy earns a reward.</p><p>So does this policy.</p>"
    )
    page.evaluate("() => { window.node = first.firstChild }")
    page.add_script_tag(content=glossary.script("p"))
    expect(page.locator("#first .term")).to_have_text(["policy", "reward"])
    expect(page.locator(".term")).to_have_count(2)

    # React rewrites and removes the text nodes that it made.
    page.evaluate("node.data = 'No <b>regret</b>.'")
    expect(page.locator("#first")).to_have_text("No <b>regret</b>.")
    expect(page.locator(".term")).to_have_text(["regret", "policy"])
    page.evaluate("() => { first.removeChild(node) }")
    expect(page.locator("#first")).to_be_empty()
