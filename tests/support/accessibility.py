"""axe-core, from `node_modules`."""

from tests.support.programs import CHECKOUT, unavailable

_AXE = CHECKOUT / "node_modules/axe-core/axe.min.js"


def violations(page):
    if not _AXE.is_file():
        unavailable("needs axe-core: run `npm ci`")
    page.evaluate(f"() => {{ {_AXE.read_text('utf-8')} }}")
    found = page.evaluate("axe.run()")["violations"]
    return [(each["id"], each["impact"], [node["html"] for node in each["nodes"][:3]]) for each in found]


def expect_accessible(page):
    """In light and dark, at 320 px (which is also 640 px at 200% zoom) and wide."""
    for scheme, width in (("dark", 320), ("light", 1000)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 700})
        assert violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
