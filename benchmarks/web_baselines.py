"""Re-creations of two tools' methods. Where the method leaves a choice, they get the one that favours them.

They use Sidelight's fetching, main content and answer prompt. Their decisions are constrained JSON, so a small model
never loses a round to a reply that cannot be parsed, and it writes no reasons.
"""

from dataclasses import dataclass
from datetime import date

from native_host.errors import SidelightError
from native_host.jobs.events import Text
from native_host.llm.decisions import decide
from native_host.llm.prompts import Prompt, question_request
from native_host.llm.search_prompts import QUERY_SHAPE, another_query_messages, choice_shape, query_messages
from native_host.web.search.hits import Query

ASSISTANT_ROUNDS, ASSISTANT_PAGES, ASSISTANT_CHARS = 5, 2, 2400
SEARCHER_PAGES, SEARCHER_CHARS = 3, 2000


@dataclass
class Shown:
    """What the answer is written from."""

    text: str


async def web_llm_assistant(web, settings, question):
    """In each round the model writes a query, picks two results, and judges whether their openings are enough."""
    tried, texts, today = [], [], date.today()
    for _ in range(ASSISTANT_ROUNDS):
        messages = another_query_messages([Query(question), *tried], today) if tried else None
        written = await decide(web.model, settings.model, messages or query_messages(question, [], today), QUERY_SHAPE)
        tried.append(Query(written.get("query", "").strip() or question, written.get("time_range", "none")))
        hits = (await web.backends.search(tried[-1], settings, private=True)).hits
        picked = (await ranked_by_model(web, settings, question, hits, ASSISTANT_PAGES))[:ASSISTANT_PAGES]
        if not (read := await openings(web, settings, picked, ASSISTANT_PAGES, ASSISTANT_CHARS)):
            continue
        texts = read
        request = "\n\n".join(["Judge this text from the web.", *texts, f"Is it enough to answer: {question}"])
        request += '\nReply in JSON: "decision" is "enough", or "again" to search again.'
        verdict = await ask_for(web, settings, request, {"decision": {"enum": ["enough", "again"]}})
        if verdict.get("decision") != "again":
            break
    async for event in answer(web, settings, question, texts):
        yield event


async def web_searcher(web, settings, question):
    """Its full mode, without the optional rewrite: the model ranks the results, and three pages are read."""
    hits = (await web.backends.search(Query(question), settings, private=True)).hits
    ranked = await ranked_by_model(web, settings, question, hits, SEARCHER_PAGES)
    texts = await openings(web, settings, ranked, SEARCHER_PAGES, SEARCHER_CHARS)
    async for event in answer(web, settings, question, texts):
        yield event


async def ranked_by_model(web, settings, question, hits, count):
    """The model's choice, and then the rest in the engine's order."""
    if not hits:
        return []
    listed = "\n".join(f"{n}. {hit.title}: {hit.snippet}" for n, hit in enumerate(hits, start=1))
    request = f'{listed}\n\nQuestion: {question}\nReply in JSON: "best" lists the numbers of the {count} best results.'
    best = (await ask_for(web, settings, request, choice_shape(len(hits), count))).get("best", [])
    return list(dict.fromkeys([*(hits[n - 1] for n in best), *hits]))


async def ask_for(web, settings, request, shape):
    return await decide(web.model, settings.model, [{"role": "user", "content": request}], shape)


async def openings(web, settings, hits, count, chars):
    """Fetched in turn. A dead link is passed over."""
    texts = []
    for hit in hits:
        if len(texts) == count:
            break
        try:
            document = (await web.reader.open(hit.url, settings, typed=False, private=True)).document
        except SidelightError:
            continue
        texts.append("\n".join(block.text for block in document.blocks if block.main)[:chars])
    return texts


async def answer(web, settings, question, texts):
    yield Shown("\n".join(texts))
    messages = Prompt(question_request(question)).messages("several sources", passages=texts)
    async for event in web.model.generate(settings.model, messages):
        yield Text(event) if isinstance(event, str) else event
