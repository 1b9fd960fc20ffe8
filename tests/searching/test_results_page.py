import base64
from urllib.parse import quote

import pytest

from native_host.web.search.hits import Hit
from native_host.web.search.results_page import read_results

PAGE_URL = "https://www.engine.test/search?q=bees"
HITS = [
    Hit("https://bees.test/dance?a=1&b=2", "The waggle dance", "Honeybees dance to tell each other where flowers are."),
    Hit("https://hive.test/", "Keeping a hive", "What a beginner needs for the first year with bees."),
]
AROUND = """<header><a href="https://accounts.engine.test/">Sign in to your account</a></header>
<h2><a href="/search?q=wasps">Also try wasps</a></h2><nav><a href="https://maps.test/">Maps of bees</a></nav>
<main>{}</main><div><a href="https://help.engine.test/">Privacy and terms</a><a href="https://social.test/e">X</a></div>"""
LAYOUTS = {
    "a heading in a link": '<div><div><a href="{0}"><h3>{1}</h3><cite>site</cite></a></div><span>{2}</span></div>',
    "a link in a heading": '<li><a href="{0}">site</a><h2><a href="{0}">{1}</a></h2><p>{2}</p><script>x</script></li>',
    "no headings": '<div><a href="{0}">{1}</a><br>{2}</div>',
}
WRAPPINGS = {
    "direct": str,
    "in a parameter": lambda url: f"/url?q={quote(url, safe='')}&sa=U",
    "in base64": lambda url: "/ck/a?p=1&u=a1" + base64.urlsafe_b64encode(url.encode()).decode().rstrip("="),
    "in the path": lambda url: f"https://r.engine.test/RV=2/RU={quote(url, safe='')}/RK=2",
}


def results(layout, wrap=str):
    rows = (layout.format(wrap(hit.url), hit.title, hit.snippet.replace("bees", "<b>bees</b>")) for hit in HITS)
    return "".join(rows)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_results_are_found_by_structure(layout):
    found = {name: read_results(AROUND.format(results(layout, wrap)), PAGE_URL) for name, wrap in WRAPPINGS.items()}
    assert found == dict.fromkeys(WRAPPINGS, HITS)


def test_adverts_are_left_out():
    adverts = """<div aria-label="Ads"><a href="https://shop.test/1"><h3>Buy bees</h3></a></div>
    <div><span>Sponsored</span><a href="https://shop.test/2"><h3>Buy hives</h3></a></div>
    <div><a href="/aclk?adurl=https://shop.test/3"><h3>Buy honey</h3></a></div>"""
    assert read_results(adverts + results(LAYOUTS["a heading in a link"]), PAGE_URL) == HITS


def test_links_that_hide_their_target_are_kept_to_be_followed():
    html = AROUND.format(results(LAYOUTS["a heading in a link"], lambda url: f"/link?id={len(url)}"))
    assert [hit.url for hit in read_results(html, PAGE_URL)] == [
        f"https://www.engine.test/link?id={n}" for n in (31, 18)
    ]


def test_a_page_that_asks_for_proof_has_no_results():
    html = AROUND.format(
        '<form>We saw unusual traffic from you. <a href="https://why.test/">Learn why this is</a></form>'
    )
    assert read_results(html, PAGE_URL) == []
    assert read_results("", "http://[") == []
