from benchmarks.harness import settle

SMALL = "width=8&samples=256"


def test_the_theorems_terms_fit_a_phone(page, server):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{server.url}/bounds?{SMALL}")
    settle(page)
    boxes = [part.bounding_box() for part in page.locator(".st-key-theorem td .katex-html").all()]
    assert len(boxes) == 3
    assert max(box["x"] + box["width"] for box in boxes) <= 360


def test_labels_stand_on_a_halo_above_every_line(page, server):
    for link, label in ((f"bounds?{SMALL}", "at m = 8"), ("rates?sweep=dt&norms=5,5", "slope")):
        page.goto(f"{server.url}/{link}")
        settle(page)
        halo = page.locator(".stVegaLiteChart text[stroke]", has_text=label).first
        assert halo.get_attribute("stroke").lower() == page.get_by_test_id("stApp").evaluate(
            r"app => '#' + getComputedStyle(app).backgroundColor.match(/\d+/g)"
            ".map(n => (+n).toString(16).padStart(2, 0)).join('')"
        )
