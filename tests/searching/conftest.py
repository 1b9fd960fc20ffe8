import pytest

from native_host import settings
from tests.support.engines import DuckDuckGo, Searxng
from tests.support.internet import Internet, Web


@pytest.fixture
def web():
    with Web() as server:
        yield server


@pytest.fixture(autouse=True)
def internet(web, monkeypatch):
    return Internet(web, monkeypatch)


@pytest.fixture(autouse=True)
def duckduckgo(home):
    with DuckDuckGo() as server:
        settings.store("search.duckduckgo_url", f"{server.url}/html/")
        yield server


@pytest.fixture
def searxng():
    with Searxng() as server:
        settings.store("search.searxng_url", server.url)
        yield server
