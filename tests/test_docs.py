import re

from native_host.settings import Settings
from tests.support.programs import CHECKOUT


def test_the_settings_page_matches_the_schema():
    rows = re.findall(r"^\| `(\S+)` \| `?(.*?)`? \| (.*) \|$", (CHECKOUT / "docs/settings.md").read_text("utf-8"), re.M)
    expected = []
    for key, default in Settings().flat().items():
        section, name = key.split(".")
        shown = ",".join(map(str, default)) if isinstance(default, list) else str(default)
        expected.append((key, shown, Settings.model_fields[section].annotation.model_fields[name].description))
    assert rows == expected
