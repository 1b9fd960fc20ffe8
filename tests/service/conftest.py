import pytest

from native_host import settings
from tests.service.running import Service
from tests.support.documents import long_page
from tests.support.engines import Searxng, configure


@pytest.fixture(scope="session")
def shared_service(tmp_path_factory):
    """Settings are read for each request, so one process serves every test."""
    with Service(tmp_path_factory.mktemp("service")) as started:
        yield started


@pytest.fixture(autouse=True)
def searxng(home):
    with Searxng() as server:
        settings.store("search.searxng_url", server.url)
        yield server


@pytest.fixture
def service(shared_service, home):
    link = shared_service.home / "settings.toml"
    link.unlink(missing_ok=True)
    link.symlink_to(home / "settings.toml")
    return shared_service


@pytest.fixture
def found(site, searxng):
    """The address of the one page that any search finds."""
    settings.store("fetch.allow_private", "true")
    configure(read_seconds=600, pages=1, cache_seconds=0)
    url = site.add("/notes", long_page(8000))
    searxng.replies = [[(url, "Notes", "", "2026-03-04T00:00:00")]]
    return url
