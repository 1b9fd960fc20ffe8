"""The box's scopes and typed commands, against loopback sites and a stand-in for SearXNG."""

import json
import threading

import pytest
from playwright.sync_api import expect

from native_host import settings
from tests.support.documents import BEES, bees_page, page
from tests.support.engines import DUCKDUCKGO_CHALLENGE, DuckDuckGo, Searxng, decision
from tests.support.panel import answer_of, ask, finished, summary
from tests.support.programs import wait_for

DANCE = "How do bees tell each other where flowers are?"
WASPS = "Paper wasps build their nests from chewed wood fibres."


@pytest.fixture(autouse=True)
def duckduckgo(home):
    with DuckDuckGo() as server:
        settings.store("search.duckduckgo_url", f"{server.url}/html/")
        settings.store("search.browser_url", f"{server.url}/tab?q=%s")
        settings.store("search.rounds", "1")
        settings.store("fetch.allow_private", "true")
        for wait in ("search.timeout_seconds", "search.read_seconds", "fetch.timeout_seconds"):
            settings.store(wait, "600")  # the defaults can run out on a busy machine
        yield server


@pytest.fixture
def searxng():
    with Searxng() as server:
        settings.store("search.searxng_url", server.url)
        yield server


def choose(panel, scope):
    panel.get_by_role("radio", name=scope).check()


def opened_by(browser, click):
    with browser.context.expect_page() as opening:
        click()
    opening.value.wait_for_load_state()
    return opening.value


def test_a_search_from_a_browser_page_shows_results_then_a_cited_answer(browser, site, model, searxng):
    markup = f"<img src={site.url}/tracker>"
    bees, gone = site.add("/bees", bees_page()), f"{site.url}/gone"
    searxng.replies = [[(gone, f"Bees and flowers {markup}", markup), (bees, "Bees", "Dances.", "2024-05-06T00:00:00")]]
    may_answer = threading.Event()
    model.scripts = [[lambda *_: may_answer.wait(60), BEES[2]], "Paris is in France.", BEES[0], BEES[3]]
    panel = browser.summarize("chrome://version/")
    panel.get_by_role("radio", name="This page").press("ArrowRight")
    turn = ask(panel, f"{DANCE} ** be brief")
    expect(turn.locator(".query")).to_have_text(f"Query: {DANCE} · SearXNG")
    expect(turn.locator(".results .state")).to_have_text(["Dead", "Read"])
    expect(turn.locator(".results li").last).to_contain_text("127.0.0.1 · May 6, 2024")
    may_answer.set()
    expect(answer_of(finished(turn))).to_have_text(BEES[2])
    expect(turn.locator(".citations .origin")).to_have_text("The life of bees127.0.0.1 · May 6, 2024")
    turn.get_by_text("The model saw").click()
    expect(turn.locator(".status .quote").first).to_contain_text(BEES[2])
    assert searxng.queries == [DANCE]
    assert "be brief" in model.prompts[0]
    assert not turn.locator("img").count()
    assert "/tracker" not in [request.path for request in site.requests]

    choose(panel, "No sources")
    expect(answer_of(finished(ask(panel, "Where is Paris?")))).to_have_text("Paris is in France.")

    cited = opened_by(browser, answer_of(turn).locator(".cite").click)
    assert cited.evaluate("performance.getEntriesByType('navigation')[0].name").startswith(
        f"{bees}#:~:text=Bees%20tell"
    )
    expect(panel.locator("article")).to_have_count(1)
    turn.get_by_role("button", name="Ask about this").last.click()
    expect(answer_of(summary(panel))).to_have_text(BEES[0])
    expect(panel.locator("h1")).to_have_text("The life of bees")
    expect(panel.get_by_role("radio", name="This page")).to_be_checked()
    about = finished(ask(panel, "What does the colony do in winter?"))
    assert opened_by(browser, answer_of(about).locator(".cite").click).url.startswith(bees)
    assert searxng.queries == [DANCE]


def test_nothing_goes_to_the_web_by_surprise(browser, site, model, searxng):
    bees = site.add("/bees", bees_page())
    searxng.replies = [[(bees, "Bees", "Dances.")]]
    model.scripts = [BEES[0], BEES[2], decision("honeybees dancing flowers"), BEES[2]]
    panel = browser.summarize(bees)
    summary(panel)
    panel.get_by_label("Question").fill("/bees dance")
    expect(panel.locator("#intent")).to_have_text("Search the web for “bees dance”")
    expect(panel.locator(".in-force")).to_have_text("Web")
    doubtful = "search results: how do bees tell where flowers are on this page?"
    panel.get_by_label("Question").fill(doubtful)
    expect(panel.locator("#intent")).to_contain_text("Enter keeps this to This page")
    turn = finished(ask(panel, doubtful))
    expect(answer_of(turn)).to_have_text(BEES[2])
    expect(turn.get_by_role("button", name="Search the web for")).to_be_visible()

    turn = finished(ask(panel, "??? who else does this?"))
    expect(turn.locator('[data-state="proposed"]')).to_contain_text("Nothing has been sent")
    assert searxng.queries == []
    turn.get_by_label("Query").fill("bees dancing on the honeycomb")
    turn.get_by_label("Query").press("Enter")
    expect(answer_of(turn)).to_have_text(BEES[2])
    assert searxng.queries == ["bees dancing on the honeycomb"]
    expect(panel.get_by_role("radio", name="This page")).to_be_checked()

    finished(turn)
    panel.get_by_label("Question").fill("/honeycomb")
    panel.locator("#intent").get_by_role("button", name="Search the web for “honeycomb”").press("Enter")
    expect(panel.locator(".query").last).to_have_text("Query: honeycomb · SearXNG")


def test_each_failure_has_its_own_card_and_search_can_be_off(browser, site, model, searxng):
    model.scripts = [BEES[0], *["Not in this page."] * 2]
    panel = browser.summarize(site.add("/", bees_page()))
    summary(panel)
    finished(ask(panel, "Who won the Tour de France?")).get_by_role("button", name="Search the web").click()
    expect(panel.locator('[data-state="nothing-found"]')).to_contain_text("Tour de France")
    searxng.replies = [("Forbidden", 403)]
    panel.get_by_role("button", name="Try again").click()
    expect(panel.locator('[data-state="misconfigured"]')).to_be_visible()
    settings.store("search.enabled", "false")
    panel.get_by_role("button", name="Try again").click()
    expect(panel.locator('[data-state="search-off"]')).to_be_visible()
    expect(panel.get_by_role("radio", name="Web")).to_be_hidden()
    assert searxng.queries == ["Who won the Tour de France?"] * 2


def test_the_open_pages_links_are_picked_read_and_cleared_from_the_cache(browser, site, model):
    wasps = site.add("/wasps", page(f"<p>{WASPS}</p>", "Wasps"))
    links = (
        f'<p>See also <a href="{wasps}">how wasps build nests</a> and <a href="/ants">the life of ants</a> here.</p>'
    )
    model.scripts = [BEES[0], [json.dumps({"best": [1]})], WASPS, WASPS]
    panel = browser.summarize(site.add("/", bees_page().replace("</body>", links)))
    summary(panel)
    turn = finished(ask(panel, "additional links about wasps"))
    expect(turn.get_by_role("link")).to_have_text(["how wasps build nests"])

    def fetches():
        return [request.path for request in site.requests].count("/wasps")

    assert fetches() == 0
    turn.get_by_role("button", name="Read these links").click()
    expect(answer_of(finished(panel.locator("article").nth(2)))).to_contain_text(WASPS)
    panel.get_by_role("button", name="Options").click()
    panel.get_by_role("button", name="Clear cached").click()
    expect(panel.locator("#toast")).to_contain_text("cleared")
    turn.get_by_text("1 link").click()
    turn.get_by_role("button", name="Ask about this").click()
    expect(panel.locator("h1")).to_have_text("Wasps")
    assert fetches() == 2


def test_a_blocked_search_and_go_to_use_tabs(desktop, site, model, duckduckgo, tmp_path):
    desktop.save_downloads_in(tmp_path)
    bees = site.add("/bees", bees_page())
    settings.store("search.browser_url", f"{site.url}/find?q=%s")
    site.add("/find?q=bees+dancing", page(f'<h3><a href="{bees.replace("/bees", "/bees?from=engine")}">Bees</a></h3>'))
    site.add("/bees?from=engine", bees_page())
    duckduckgo.replies = [(DUCKDUCKGO_CHALLENGE, 202)]
    model.scripts = [BEES[2], WASPS]
    desktop.context.add_cookies([{"name": "member", "value": "yes", "url": site.url}])
    panel = desktop.summarize("chrome://version/")
    turn = ask(panel, "search bees dancing")
    turn.locator('[data-state="blocked"]').get_by_role("button", name="Search 127.0.0.1 in a tab").click()
    desktop.screen.accept_prompt()
    expect(answer_of(turn)).to_have_text(BEES[2])
    expect(finished(turn).locator(".query")).to_contain_text("the browser tab")
    (fetch,) = (request for request in site.requests if request.path == "/bees?from=engine")
    assert "Cookie" not in fetch.headers

    members = site.add("/members", page(f"<p>{WASPS}</p>", "Wasps"), cookie="member=yes")
    download = site.add("/notes.txt", BEES[3], "text/plain", headers={"Content-Disposition": "attachment"})
    turn = finished(ask(panel, f"go to {members} {download} what do wasps build nests from?"))
    expect(answer_of(turn)).to_have_text(WASPS)
    expect(turn.locator(".results .state")).to_have_text(["Read", "Read"])
    elsewhere = site.add("/elsewhere", bees_page(), host="other.test")
    expect(ask(panel, f"go to {elsewhere}").get_by_role("button", name="Allow this site")).to_be_visible()
    assert "/elsewhere" not in [request.path for request in site.requests]


def test_ocr_everything_reads_a_tab_from_its_screenshots(browser, site, model):
    settings.store("fetch.ocr_everything", "true")
    draw = f"const c = canvas.getContext('2d'); c.font = '24px sans-serif'; c.fillText('{WASPS}', 10, 50)"
    browser.summarize(
        site.add("/", page(f"<p>{BEES[0]}</p><canvas id=canvas width=760></canvas><script>{draw}</script>"))
    )
    assert "chewed wood" in wait_for(lambda: model.prompts, 120)[0]


def test_the_host_guards_a_result_and_keeps_a_private_one_off_the_disk(host, site, home):
    bees = site.add("/bees", bees_page())
    before = set(home.rglob("*"))
    assert host.call(type="open_link", url=bees, private=True)["done"]["document"]["title"] == "The life of bees"
    assert not [path for path in set(home.rglob("*")) - before if path.is_file()]
    settings.store("fetch.allow_private", "false")
    assert host.call(type="open_link", url=bees)["error"]["code"] == "private_address"
    assert host.call(type="expand", trail={"seen": 3})["error"]["code"] == "bad_request"
