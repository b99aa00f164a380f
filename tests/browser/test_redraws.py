import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from tests.browser import redraws

DOUBLED = "<input value=new><input id=old value=old>"
PASSING = DOUBLED + "<script>setTimeout(() => old.remove(), 500)</script>"


def test_assertions_and_actions_wait_for_an_old_element_to_go(page):
    page.set_content(PASSING)
    expect(page.locator("input")).to_have_value("new")
    page.set_content(PASSING)
    page.locator("input").fill("typed")
    assert page.locator("input").input_value() == "typed"


def test_an_element_that_stays_doubled_fails(page, monkeypatch):
    monkeypatch.setattr(redraws, "PATIENCE_SECONDS", 0.3)
    page.set_content(DOUBLED)
    with pytest.raises(AssertionError, match="resolved to 2 elements"):
        expect(page.locator("input")).to_have_value("new")


LONGEST_DOUBLE = """() => {
    window.longest = {};
    const since = {};
    const look = () => {
        const parts = document.querySelectorAll(
            'h1, .st-key-takeaway, .st-key-controls, [role=tablist], [data-testid=stWidgetLabel]');
        const names = [...parts].filter(part => part.offsetParent)
            .map(part => part.matches('[data-testid=stWidgetLabel]')
                ? part.innerText : part.role ?? part.className)
            .filter(name => name.trim());
        const doubled = names.filter((name, place) => names.indexOf(name) < place);
        for (const name in since) if (!doubled.includes(name)) delete since[name];
        for (const name of doubled) {
            since[name] ??= performance.now();
            window.longest[name] = Math.max(window.longest[name] ?? 0, performance.now() - since[name]);
        }
    };
    setInterval(look, 50);
}"""


@pytest.mark.parametrize(
    ("link", "views"),
    [
        ("bellman_rank?rank_view=lock&observations=10000&lock_seed=51", ["Every guess", "The lock"]),
        ("optimism?episodes=100&lock_seed=52", ["Broken promises", "Ellipses", "The set"]),
        ("effective_solution?gamma=0.99&dt=0.051", ["Harbours", "the horizon", "Waves"]),
    ],
    ids=lambda value: value.partition("?")[0] if isinstance(value, str) else "",
)
def test_nothing_stands_doubled_while_another_view_is_computed(page, server, link, views):
    page.goto(f"{server.url}/{link}")
    settle(page)
    page.evaluate(LONGEST_DOUBLE)
    for view in views:
        page.get_by_role("radio", name=view).click()
        settle(page)
    assert {name: ms for name, ms in page.evaluate("window.longest").items() if ms > 1000} == {}
