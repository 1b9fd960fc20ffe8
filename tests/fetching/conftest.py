import pytest

from tests.support.internet import Internet, Proxy, Web, page


@pytest.fixture
def web():
    with Web() as server:
        server.add("/bees", page())
        yield server


@pytest.fixture(autouse=True)
def internet(web, monkeypatch):
    return Internet(web, monkeypatch)


@pytest.fixture
def intranet():
    """A server on loopback, which no result or page may reach."""
    with Web() as server:
        server.add("/secret", page("The safe's code is 4711. " * 10))
        yield server


@pytest.fixture
def proxy(web):
    with Proxy(web) as server:
        yield server
