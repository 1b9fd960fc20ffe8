"""Two browser profiles and the command line at once, on one store."""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from native_host import paths, settings
from native_host.jobs.keeping import history
from native_host.store import database, page_cache
from native_host.store.page_cache import PageCache
from tests.support.documents import BEES, QUESTION, long_page, pdf
from tests.support.keeping import done, read
from tests.support.programs import Host, sidelight

ROUNDS = range(4)


def test_nothing_is_lost_among_two_hosts_and_the_command_line(model, tmp_path):
    assert not paths.database_file().exists()  # all three find it still to be made
    papers = [pdf([*BEES[:2], f"Paper number {n} is about a spare key."]) for n in ROUNDS]

    def browse(profile):
        with closing(Host()) as host:
            for n in ROUNDS:
                for site, page in ("kept", (papers[n], "application/pdf")), (f"{profile}.gone", (long_page(2000),)):
                    key = read(host, f"https://{site}.example/{profile}/{n}", *page)
                    if site == "kept":
                        assert not done(host, "read_pages", document=key)["document"]["notice"]
                    outcome = done(host, "ask", document=key, question=QUESTION)
                    assert (outcome["kept"], outcome["store_notice"]) == (True, "")
                done(host, "never_keep", address=f"https://{profile}{n}.example/")
                deleted = done(host, "delete_site", address=f"{profile}.gone.example")
                assert (deleted["conversations"], deleted["documents"], deleted["notice"]) == (1, 1, "")

    def type_commands():
        for n, key in enumerate(("model.top_k", "search.results")):
            (file := tmp_path / f"{n}.pdf").write_bytes(papers[n])
            assert not sidelight("ask", file, QUESTION).stderr
            sidelight("config", "set", key, 7)

    with ThreadPoolExecutor() as pool:
        for each in [pool.submit(browse, "home"), pool.submit(browse, "work"), pool.submit(type_commands)]:
            each.result()
    wanted = {f"https://kept.example/{profile}/{n}" for profile in ("home", "work") for n in ROUNDS}
    wanted |= {str(file) for file in tmp_path.glob("*.pdf")}
    for listed in history.list_conversations(), history.list_documents():
        assert sorted(each.address for each in asyncio.run(listed)) == sorted(wanted)
    now = settings.load()
    assert (now.model.top_k, now.search.results, len(now.privacy.never_keep)) == (7, 7, 2 * len(ROUNDS))
    database.check()


def test_additions_to_one_list_at_once_are_all_kept():
    sites = {f"site{n}.example" for n in range(12)}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda site: settings.append("privacy.never_keep", site), sites))
    assert set(settings.load().privacy.never_keep) == sites


def test_clearing_the_cache_does_not_take_it_from_under_another_process():
    PageCache("f00d auto", 10**6).store({1: b"page"})
    with closing(sqlite3.connect(paths.cache_file())) as other, other:
        assert other.execute("SELECT count(*) FROM parts").fetchall() == [(1,)]
        page_cache.clear()
        assert other.execute("SELECT count(*) FROM parts").fetchall() == [(0,)]
        other.execute("INSERT INTO documents VALUES ('next', 0)")


def test_cached_pages_are_read_while_another_process_writes():
    PageCache("f00d auto", 10**6).store({1: b"page"})
    with closing(sqlite3.connect(paths.cache_file())) as other:
        other.execute("BEGIN IMMEDIATE")
        assert PageCache("f00d auto", 10**6).load() == {1: b"page"}
