import pytest
from playwright.sync_api import expect, sync_playwright

from native_host import settings
from native_host.jobs import installation
from tests.support.chromium import LOG, Chromium
from tests.support.screen import virtual_screen

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture
def profile(tmp_path):
    installation.install(tmp_path / "profile")
    yield tmp_path / "profile"
    for log in tmp_path.glob(f"*/{LOG}"):  # pytest shows this for a test that fails
        print(*(line for line in log.read_text("utf-8", "replace").splitlines() if "dbus" not in line), sep="\n")


@pytest.fixture
def browser(playwright, profile):
    with Chromium(playwright, profile) as started:
        yield started


@pytest.fixture
def desktop(playwright, profile):
    """A browser with a real window, pointer and keyboard."""
    with virtual_screen() as screen, Chromium(playwright, profile, screen) as started:
        yield started


@pytest.fixture
def tiny(tiny):
    settings.store("model.threads", "1")  # threads that wait for each other crawl beside a busy browser
    return tiny
