import pytest
from playwright.sync_api import expect, sync_playwright

from native_host.jobs import installation
from tests.support.chromium import Chromium, virtual_display

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture
def profile(tmp_path):
    installation.install(tmp_path / "profile")
    return tmp_path / "profile"


@pytest.fixture
def browser(playwright, profile):
    with Chromium(playwright, profile) as started:
        yield started


@pytest.fixture
def desktop(playwright, profile):
    """A browser with a real window, pointer and keyboard."""
    with virtual_display() as display, Chromium(playwright, profile, display) as started:
        yield started
