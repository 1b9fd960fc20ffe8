"""The panel when it is zoomed in, and with wide or right-to-left content."""

from playwright.sync_api import expect

from tests.support.accessibility import violations
from tests.support.documents import BEES, bees_page, page
from tests.support.panel import answer_of, ask, finished, summary

ARABIC = [
    "يعيش نحل العسل في مستعمرات كبيرة تضم ملكة واحدة وآلاف العاملات.",
    "تجمع العاملات الرحيق من الأزهار وتحوله إلى عسل داخل الخلية.",
]


def test_a_zoomed_panel_keeps_room_for_the_answer_and_a_wide_formula_within_reach(browser, site, model):
    formula = " + ".join(f"x_{{{nth}}}" for nth in range(30))
    model.scripts = [BEES[0], f"The sum is\n\n$${formula}$$"]
    panel = browser.summarize(site.add("/", bees_page()))
    summary(panel)
    panel.get_by_role("radio", name="No sources").check()
    expect(finished(ask(panel, "What is the sum?")).locator("math")).to_be_visible()
    panel.set_viewport_size({"width": 180, "height": 330})  # a side panel at 200%
    assert panel.evaluate("document.documentElement.scrollWidth") <= 180
    assert panel.locator("#chat").bounding_box()["height"] > 140
    assert violations(panel) == []


def test_each_quote_and_paragraph_runs_in_its_own_direction(browser, site, model):
    model.scripts = [ARABIC[0], f"{ARABIC[1]}\n\nThe workers gather nectar."]
    panel = browser.summarize(site.add("/", page("".join(f"<p>{each}</p>" for each in ARABIC))))
    expect(summary(panel).locator(".quote").first).to_have_css("direction", "rtl")
    panel.get_by_role("radio", name="No sources").check()
    paragraphs = answer_of(finished(ask(panel, "Say it in both languages."))).locator("p")
    expect(paragraphs.first).to_have_css("direction", "rtl")
    expect(paragraphs.last).to_have_css("direction", "ltr")
