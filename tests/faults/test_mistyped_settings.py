"""A settings file with a typo: nothing runs on a guess, and mending it drops nothing else."""

import asyncio
import codecs
import re

import pytest

from native_host import paths, settings
from native_host.errors import SettingsError
from native_host.jobs import doctor
from tests.service.running import Service
from tests.support.documents import long_page
from tests.support.keeping import HARBOUR
from tests.support.programs import sidelight

MINE = '# mine\n[discovery]\nports = []\n\n[privacy]\nnever_keep = ["bücher.example"]\n'


def write(text):
    paths.settings_file().write_text(text, "utf-8")


@pytest.mark.parametrize(
    ("typo", "words"),
    [
        ('[privacy]\nnever_kep = ["a.example"]', "Did you mean privacy.never_keep?"),
        ('[Privacy]\nnever_keep = ["a.example"]', "no such heading. Did you mean privacy?"),
        ('never_keep = ["a.example"]', "Did you mean privacy.never_keep?"),
        ('[history]\nnever_keep = ["a.example"]', "Did you mean privacy.never_keep?"),
        ('[privacy]\nnever_keep = ["a.example, b.example"]', "is not a site's name"),
        ('[history]\nenabled = "flase"', "valid boolean"),
        ("history = false", "must be a heading, [history]"),
        ("[history]\nenabled = False", "line 2"),
        ("[history]\nenabled = false\nenabled = true", '"enabled" already exists'),
        ('[model]\nname = "C:\\models\\m.gguf"', "single quotes"),
        ("[model]\ntop_j = 1\ntop_p = 7", "Nor model.top_j"),
    ],
)
def test_a_typo_is_named_and_never_becomes_the_default(typo, words):
    write(typo)
    with pytest.raises(SettingsError, match=re.escape(words)) as refusal:
        settings.load()
    assert str(paths.settings_file()) in str(refusal.value)


@pytest.mark.parametrize(
    "typo", ["[history]\nenabeld = false", "[history]\nenabled = 3", "[histroy]\nenabled = false", "history = false"]
)
def test_the_command_that_the_message_gives_drops_only_the_typo(typo):
    write(f"{typo}\n[model]\ntop_k = 3\n{MINE}")
    with pytest.raises(SettingsError) as refusal:
        settings.load()
    settings.store(re.search(r"`sidelight config set (\S+)`", str(refusal.value))[1], None)
    assert settings.load().model.top_k == 3 and paths.settings_file().read_text("utf-8").endswith(MINE)


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")],
)
def test_notepads_encodings_are_read_and_changed(mark, encoding):
    paths.settings_file().write_bytes(mark + MINE.replace("\n", "\r\n").encode(encoding))
    settings.store("model.top_k", "3")
    assert settings.load().privacy.never_keep == ("xn--bcher-kva.example",)
    assert paths.settings_file().read_text("utf-8").startswith(MINE)


@pytest.mark.parametrize("content", [MINE.encode("cp1252"), MINE.encode("utf-16-le"), f"{MINE}[model".encode()])
def test_a_file_that_cannot_be_parsed_is_never_written_over(content):
    paths.settings_file().write_bytes(content)
    with pytest.raises(SettingsError, match=r"UTF-8|text editor"):
        settings.store("model.top_k", "3")
    assert paths.settings_file().read_bytes() == content


def test_a_linked_file_stays_linked_and_a_whole_section_is_not_dropped(tmp_path):
    paths.settings_file().rename(elsewhere := tmp_path / "dotfiles.toml")
    paths.settings_file().symlink_to(elsewhere)
    settings.store("model.top_k", "3")
    with pytest.raises(SettingsError, match="no setting named model"):
        settings.store("model", None)
    assert "top_k = 3" in elsewhere.read_text("utf-8")


def test_every_interface_names_the_typo_and_works_once_it_is_mended(host, home):
    guess, page = "Did you mean history.enabled?", long_page(2000).encode()
    with Service(home) as service:
        write(f"{MINE}[history]\nenabeld = false\n")
        assert guess in host.call(type="get_settings")["error"]["message"]
        assert guess in host.call(type="read", url=HARBOUR, media_type="text/html", upload=page)["error"]["message"]
        assert guess in service.upload("/read", page).json["error"]["message"]
        assert guess in asyncio.run(doctor.check("settings")).detail
        assert guess in sidelight("config", "set", "history.enabled", "false").stderr
        assert not sidelight("config", "set", "history.enabeld").stderr
        assert service.upload("/read", page).status == 200 and "done" in host.call(type="get_settings")
    assert paths.settings_file().read_text("utf-8") == f"{MINE}[history]\nenabled = false\n"
    assert guess in sidelight("config", "get", "history.enable", status=2).stderr
