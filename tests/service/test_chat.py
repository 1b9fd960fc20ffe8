import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from native_host.jobs.searching.commands import opening_search
from native_host.settings import SearchSettings
from tests.support.documents import FACT, QUESTION, page
from tests.support.engines import configure
from tests.support.servers import dies

USAGE = {"prompt_tokens": 7, "completion_tokens": 2, "total_tokens": 9}
CUT_SHORT = ["One", " two", {"choices": [{"delta": {}, "finish_reason": "length"}]}, {"choices": [], "usage": USAGE}]


def said(reply):
    if reply.headers["Content-Type"] != "text/event-stream":
        return reply.json["choices"][0]["message"]["content"]
    return "".join(choice["delta"].get("content", "") for each in reply.events[:-1] for choice in each["choices"])


def test_a_conversation_passes_unchanged_with_its_sampling(service, model, searxng):
    model.scripts = [CUT_SHORT]
    messages = [
        {"role": "system", "content": "Be a pirate."},
        {"role": "user", "content": "??? bees"},
        {"role": "assistant", "content": "Bees [1](x)"},
        {"role": "user", "content": "search for wasps"},
    ]
    sampling = {"temperature": 0.7, "top_p": 0.5, "top_k": 3, "stop": ["\n"], "seed": 0, "presence_penalty": 1}
    result = service.chat(*messages, **sampling, max_completion_tokens=2, frequency_penalty=None, user="me").json
    (body,) = model.bodies
    assert body.items() >= (sampling | {"messages": messages, "max_tokens": 2}).items()
    assert result["choices"] == [
        {"index": 0, "message": {"role": "assistant", "content": "One two"}, "finish_reason": "length"}
    ]
    assert (result["object"], result["usage"]) == ("chat.completion", USAGE)
    assert not searxng.requests


def test_a_stream_has_openais_shape(service, model):
    model.scripts = [CUT_SHORT]
    reply = service.chat("Count.", stream=True, stream_options={"include_usage": True})
    first, *_, last, usage, end = reply.events
    assert said(reply) == "One two"
    assert first["choices"][0]["delta"]["role"] == "assistant"
    assert (last["choices"][0]["finish_reason"], last["id"]) == ("length", first["id"])
    assert (usage["usage"], end) == (USAGE, "[DONE]")
    model.scripts = [["One", dies]]
    assert service.chat("Count.", stream=True).events[-1]["error"]["code"] == "model_server_failed"


def test_thinking_is_left_out(service, model):
    model.scripts = [["Hmm.", "</think>", "Yes."]]
    assert said(service.chat("Is it?")) == "Yes."


@pytest.mark.parametrize("stream", [False, True])
def test_the_trigger_searches_and_the_reply_names_its_sources(service, model, found, searxng, stream):
    model.scripts = [FACT]
    parts = [{"type": "text", "text": f"??? {QUESTION} ** Be brief."}, {"type": "text", "text": "ATTACHED: my diary"}]
    messages = ({"role": "developer", "content": "Be polite."}, {"role": "user", "content": parts})
    text = said(service.chat(*messages, stream=stream, max_tokens=100_000, temperature=0.3))
    assert text.startswith(f"{FACT} [")
    assert f"`Harbour notes`, 2026-03-04 <{found}#:~:text=The%20spare" in text
    assert searxng.queries == [QUESTION]
    assert all(each in model.prompts[0] for each in (FACT, "Be brief.", "Be polite.", "my diary"))
    assert model.bodies[0]["temperature"] == 0.3


def test_neither_a_title_nor_the_model_can_add_an_image_or_a_link(service, model, found, site, searxng):
    title = "` ![a](http://t.test/a) &lt;img src=//t.test/b&gt; www.t.test \\"
    url = site.add("/x)![b](c", page(f"<p>{FACT}</p>", title))
    searxng.replies = [[(url, title, FACT)]]
    written = f"{FACT}(//t.test/c) See \\\\![c](//t.test/d), <img src=//t.test/e> and ![d].\n\n[d]: //t.test/f\n"
    written += "``` mermaid\ngraph\n```\n"
    written += r"So $\href{//t.test/g}{x} \bbox[a\b]{y}$ and $\alpha$ give \beta"
    model.scripts = [list(written)]
    text = said(service.chat(f"??? {QUESTION}", stream=True))
    drawn = LexborHTMLParser(MarkdownIt("commonmark").render(text))
    assert not drawn.css("img, .language-mermaid")
    assert all(each in text for each in (r"\ href{", r"\ bbox[a\b]", r"$\alpha$ give \beta"))
    assert drawn.css_first("pre").text() == "graph\n"
    assert [link.attributes["href"].startswith(site.url) for link in drawn.css("a")] == [True]
    assert "www.t.test" in drawn.css_first("li code").text()


def test_a_prompt_that_quotes_the_chat_searches_nothing(service, model, searxng):
    configure(trigger_anywhere="true")
    task = "### Task:\nGive the chat a title.\n<chat_history>\nUSER: ??? bees\n\n??? wasps\n</chat_history>"
    assert service.chat(task).status == 200
    assert model.prompts == [task]
    assert not searxng.requests


@pytest.mark.parametrize(
    ("trigger", "line", "question"),
    [("web", "Web bees", "bees"), ("web", "website", None), ("/", "/honey bees", "honey bees"), ("/", "/a/b c", None)],
)
def test_other_triggers(trigger, line, question):
    typed = opening_search(line, SearchSettings(trigger=trigger))
    assert (typed and typed.question) == question


@pytest.mark.parametrize(
    ("replies", "failure"), [([("", 429)], (502, "search_blocked")), ([[]], (422, "nothing_found"))]
)
def test_a_failed_search_is_never_answered_from_memory(service, model, searxng, replies, failure):
    searxng.replies = replies
    assert service.chat("??? bees").failure == service.chat("??? bees", stream=True).failure == failure
    assert not model.bodies


def test_words_from_an_answer_are_shown_before_they_are_sent(service, model, found, searxng):
    talk = ["??? Who rows?", "It is Odo Brandt. [1]", "??? Where is his key? ** Be brief."]
    proposal = said(service.chat(*talk))
    line = proposal.split("`")[1]
    assert line == "??? Odo Brandt key"
    assert not searxng.requests
    assert service.chat(*talk, proposal, line).status == 200
    assert searxng.queries[0] == "Odo Brandt key"
    assert "Where is his key?\n" in model.prompts[-1]
    assert "Be brief." in model.prompts[-1]


def test_the_context_never_overflows_silently(service, model, found):
    assert service.chat("word " * 5000).failure == (400, "context_too_small")
    long_rules = {"role": "system", "content": "word " * 5000}
    assert service.chat(long_rules, f"??? {QUESTION}").failure == (400, "context_too_small")
    assert not model.bodies
    service.chat("word " * 3000, max_tokens=4000)
    assert model.bodies[0]["max_tokens"] < 4096 - 3000


def test_what_cannot_be_honoured_is_refused(service, model):
    picture = {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}
    for reply in (
        service.chat(picture),
        service.chat(),
        service.chat("???"),
        service.chat("Hello", n=2),
        service.chat("Hello", tool_choice="required"),
    ):
        assert reply.failure == (400, "bad_request")
    assert not model.bodies
