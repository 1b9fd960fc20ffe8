import json

import pytest
from pydantic import BaseModel, create_model

from native_host import paths, settings
from native_host.errors import SettingsError
from native_host.jobs.answering.own_prompts import prompt_text, translation_language, with_selection
from native_host.messaging import settings_form
from tests.support.programs import sidelight


def fields_of(groups):
    return [field for group in groups for field in group["fields"] + group["rare"]]


def test_every_setting_is_shown_once_and_takes_back_the_value_shown():
    now = settings.Settings()
    fields = fields_of(settings_form.form(now))
    assert sorted(field["key"] for field in fields) == sorted(now.flat())
    for field in fields:
        assert settings.checked(field["key"], field["value"]) == now.flat()[field["key"]]


def test_a_new_section_needs_no_layout(monkeypatch):
    class Garden(BaseModel):
        most_hives: int = 3

    extended = create_model("Extended", __base__=settings.Settings, garden=(Garden, Garden()))
    monkeypatch.setattr(settings_form, "Settings", extended)
    group = settings_form.form(extended())[-1]
    assert group["title"] == "Garden"
    assert group["fields"][0].items() >= {"label": "Most hives", "kind": "number", "value": "3"}.items()


def test_secrets_never_come_back(host):
    secrets = {
        "model.api_key": "sesame",
        "fetch.headers": "Cookie: sesame",
        "fetch.proxy": "http://me:sesame@proxy.test",
        "search.searxng_url": "http://me:sesame@search.test",
    }
    replies = [host.call(type="set_setting", key=key, value=value) for key, value in secrets.items()]
    replies.append(host.call(type="check_setting", key="fetch.headers", value="sesame"))
    assert replies[-1]["error"]["code"] == "bad_setting"
    replies.append(host.call(type="get_settings"))
    assert "sesame" not in json.dumps(replies)
    fields = fields_of(replies[-1]["done"]["groups"])
    assert {field["key"] for field in fields if field["secret"] and field["changed"]} == secrets.keys()

    for name in ("../..", str(paths.settings_file())):
        assert host.call(type="remove_model", name=name)["error"]["code"] == "model_unavailable"
    assert settings.load().model.api_key == "sesame"


def test_own_prompts_from_the_command_line_to_the_status(host):
    sidelight("config", "set", "prompts.own", "Terms: Define {selection}: briefly.\nÜbung: Make a quiz.")
    printed = sidelight("config", "get", "prompts.own").stdout
    now = settings.load()
    assert settings.checked("prompts.own", printed) == now.flat()["prompts.own"]
    assert host.call(type="status")["done"]["prompts"] == [{"name": "Terms"}, {"name": "Übung"}]
    assert with_selection(prompt_text(now, "Terms"), "{x}") == "Define {x}: briefly."
    assert with_selection(prompt_text(now, "Übung"), "Bees") == "Make a quiz.\n\nBees"
    with pytest.raises(SettingsError, match="no prompt named Other"):
        prompt_text(now, "Other")

    settings.store("prompts.own", "")
    assert settings.load().flat()["prompts.own"] == []


@pytest.mark.parametrize(
    ("value", "cause"),
    [("No colon", "needs a name and a text"), ("A: x\na: y", "same name"), ('[{"name"', "Expecting")],
)
def test_bad_prompts_are_refused(value, cause):
    with pytest.raises(SettingsError, match=cause):
        settings.store("prompts.own", value)


def test_translations_go_into_the_users_language_unless_one_is_set():
    assert translation_language(settings.load(), "pt-BR") == "Portuguese"
    settings.store("prompts.translate_into", "Welsh")
    assert translation_language(settings.load(), "pt-BR") == "Welsh"
