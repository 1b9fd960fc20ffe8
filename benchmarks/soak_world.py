"""Sources, a web and a model for the soak test. Whatever they give bears the marker of the conversation that asked."""

import json
import random
import re
import string
import threading
import time
from urllib.parse import parse_qs, urlsplit

from tests.support.documents import filler_paragraphs, page, pdf, picture
from tests.support.engines import searxng_reply
from tests.support.servers import Server

MARKER = re.compile(r"zq[a-z]{3}ok", re.IGNORECASE)
_SCANNED_SHARE = 0.15
_pymupdf = threading.Lock()  # it is not for several threads


def marker_for(number):
    return "Zq" + "".join(string.ascii_lowercase[number // 26**place % 26] for place in range(3)) + "ok"


def fact(marker):
    return f"The key to {marker} is kept under the green watering can."


def _paragraphs(marker, chars, chance):
    paragraphs = [f"<p>{each} So they say in {marker}.</p>" for each in filler_paragraphs(chars, chance.random())]
    paragraphs.insert(chance.randrange(len(paragraphs)), f"<p>{fact(marker)}</p>")
    return paragraphs


def marked_page(marker, chance):
    body = "".join(_paragraphs(marker, 3000 * 100 ** chance.random(), chance))
    return page(f"<article><h1>Notes on {marker}</h1>{body}</article>", f"Notes on {marker}")


def marked_pdf(marker, chance):
    pages = _paragraphs(marker, chance.randint(1000, 8000), chance)
    with _pymupdf:
        return pdf(pages + ([picture(fact(marker))] if chance.random() < _SCANNED_SHARE else []))


class Harbours(Server):
    """Answers as SearXNG does, and serves the results: new pages for each query, one of them missing."""

    def respond(self, request):
        address, chance = urlsplit(request.path), random.Random(request.path)
        time.sleep(chance.expovariate(20))
        if not (found := MARKER.search(request.path)) or address.path.endswith("/0"):
            return request.reply("Not found", 404)
        marker = found[0].capitalize()
        if address.path != "/search":
            return request.reply(marked_page(marker, chance), headers={"Content-Type": "text/html"})
        folder = "-".join(parse_qs(address.query)["q"][0].split())
        results = [{"url": f"{self.url}/{folder}/{n}", "title": marker, "content": fact(marker)} for n in range(4)]
        return request.reply(searxng_reply(results))


class EchoingModel(Server):
    """Streams a quotation and a paraphrase, both with the prompt's last marker."""

    def respond(self, request):
        if request.path == "/v1/models":
            return request.reply({"data": [{"id": "echo"}]})
        marker = ["nowhere", *MARKER.findall(request.rfile.read(int(request.headers["Content-Length"])).decode())][-1]
        request.send_response(200)
        request.send_header("Content-Type", "text/event-stream")
        request.end_headers()
        for word in re.findall(r"\s*\S+", f"{fact(marker)} {fact(marker).replace('kept under', 'stored beneath')}"):
            request.wfile.write(f"data: {json.dumps({'choices': [{'delta': {'content': word}}]})}\n\n".encode())
            time.sleep(0.005)
        return request.wfile.write(b"data: [DONE]\n\n")
