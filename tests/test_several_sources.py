from collections import Counter

import pytest

from native_host import settings
from tests.support.documents import BEES, FACT, QUESTION, bees_page, long_page, page
from tests.support.keeping import HARBOUR, HIVE, done, read

ORCHARD = "https://orchard.example/"
LADDER = "The orchard's key hangs beside the ladder in the cider shed."


@pytest.fixture
def sources(host, model):
    settings.store("pack.max_chars", "2000")
    trees = [f"<p>Tree {n} in the orchard bore {n * 7} baskets of sweet apples last autumn.</p>" for n in range(200)]
    trees.insert(150, f"<h2>Tools</h2><p>{LADDER}</p>")
    contents = {HARBOUR: long_page(), HIVE: bees_page(), ORCHARD: page("".join(trees), "Orchard")}
    first, *others = (read(host, url, content) for url, content in contents.items())
    return {"document": first, "also": [*others, first]}


def shares(replies):
    chars = Counter()
    for passage in replies["sources"]["passages"]:
        chars[passage["source"]["url"]] += len(passage["find"])
    return chars


def test_a_comparison_or_summary_shows_each_source_and_is_not_refused(host, model, sources):
    requests = [{"type": "ask", "question": each} for each in ("Compare these", "Which is better value?", "比较一下")]
    for request in [*requests, {"type": "summarize"}]:
        model.bodies = []
        replies = host.call(**request, **sources)
        chars = shares(replies)
        assert model.bodies and not replies["text"]["not_found"]
        assert min(chars[HARBOUR], chars[HIVE], chars[ORCHARD]) > 200 and chars.total() <= 2000


def test_a_question_that_suits_one_source_still_shows_the_best_of_each(host, model, sources):
    model.scripts = [f"{FACT} {LADDER}"]
    replies = host.call(type="ask", question=f"{QUESTION} Is it by the northern pier or the fish market?", **sources)
    assert all(each in model.prompts[0] for each in (FACT, LADDER, BEES[0]))
    assert [each["source"]["url"] for each in replies["text"]["citations"]] == [HARBOUR, ORCHARD]
    assert done(host, "list_library")["count"] == 3
    assert host.call(type="ask", question="Who invented the saxophone?", **sources)["text"]["not_found"]
    assert host.call(type="summarize", **sources | {"also": ["gone"]})["error"]["code"] == "unknown_document"
