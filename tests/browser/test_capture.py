import pytest
from playwright.sync_api import expect

from tests.support.documents import FACT, filler_paragraphs, page
from tests.support.panel import answer_of, summary

CLOSED_ROOT = "<div id=w></div><script>w.attachShadow({{mode: 'closed'}}).innerHTML = '{}'</script>"


@pytest.fixture
def seen_by_model(browser, site, model):
    def capture(body):
        summary(browser.summarize(site.add("/", page(body))))
        return model.prompts[0]

    return capture


def test_the_live_dom_is_read_in_order(seen_by_model, site):
    prompt = seen_by_model(
        f"""<p>one</p>{CLOSED_ROOT.format("<p>two</p>")}
        <x-card><template shadowrootmode="open"><p>three</p><slot></slot></template><p>four</p></x-card>
        <iframe src="{site.add("/frame", "<p>five</p>")}"></iframe><iframe srcdoc="<p>six</p>"></iframe>
        <div style="display: contents"><p>seven</p></div>
        <div style="visibility: hidden"><p style="visibility: visible">eight</p></div>
        <p style="background: black; color: white">nine</p>
        <p style="background: linear-gradient(red, blue); background-clip: text; color: transparent">ten</p>
        <iframe loading="lazy" style="margin-top: 20000px" src="/never-loaded"></iframe>
        <p style="opacity: 0; transition: opacity 1s">eleven</p>
        <div style="height: 0; overflow: hidden"><p style="position: fixed; top: 0">twelve</p></div>
        <script>document.body.append("thirteen")</script>"""
    )
    assert "one two three four five six seven eight nine ten eleven twelve thirteen" in " ".join(prompt.split())


def test_hidden_text_and_form_input_are_left_out(seen_by_model):
    styles = [
        "display: none",
        "visibility: hidden",
        "opacity: 0",
        "font-size: 0",
        "color: white",
        "color: transparent",
        "position: absolute; left: -9999px",
        "position: absolute; clip: rect(0, 0, 0, 0)",
        "height: 0; overflow: hidden",
        "position: fixed; width: 300px; left: -320px",
        "transform: scale(0)",
        "color: rgba(255, 255, 255, 0)",
        "-webkit-text-security: disc",
    ]
    prompt = seen_by_model(
        "".join(f"<style>.s{n} {{{style}}}</style><p class=s{n}>secret {style}</p>" for n, style in enumerate(styles))
        + f"""<p>{FACT}</p><details><summary>More</summary>secret details</details>
        <input value="secret input"><input type="password" value="secret password"><textarea>secret note</textarea>
        <select><option>secret choice</select><div contenteditable>secret draft</div>
        <iframe hidden srcdoc="secret frame"></iframe>"""
    )
    assert FACT in prompt
    assert "secret" not in prompt


def test_formulas_are_captured_as_latex(seen_by_model):
    prompt = seen_by_model(
        r"""<p>Two <span class="MathJax" id="E-1-Frame">drawn</span><script type="math/tex" id="E-1">a^2</script>.
        <p>Three <mjx-container id="three">drawn</mjx-container>.
        <p>Four <mjx-container><mjx-math data-latex="c^4">drawn</mjx-math></mjx-container>.
        <p>KaTeX <span class="katex"><span style="display: none"><math><semantics><mi>drawn</mi>
          <annotation encoding="application/x-tex">d &lt; 5</annotation></semantics></math></span>drawn</span>.
        <p>Wiki <span class="mwe-math-element"><span style="display: none">
          <math alttext="{\displaystyle e^6}"></math></span><img alt="drawn"></span>.
        <p>MathML <math display="block"><msub><mi>f</mi><mn>7</mn></msub></math>
        <script>
          MathJax = {startup: {document: {math: [{math: "b^3", typesetRoot: three, inputJax: {name: "TeX"}}]}}}
        </script>"""
    )
    for expected in ("Two $a^2$.", "Three $b^3$.", "Four $c^4$.", "KaTeX $d < 5$.", "Wiki $e^6$.", "$$f_{7}$$"):
        assert expected in prompt
    assert "drawn" not in prompt


def test_a_text_file_is_read_as_text(browser, site, model):
    wrapped = FACT.replace(" watering", "\nwatering")
    summary(browser.summarize(site.add("/notes.txt", wrapped, "text/plain")))
    assert FACT in model.prompts[0]


def test_pdf_links_are_listed(browser, site, model):
    panel = browser.summarize(site.add("/", page(f'<p>{FACT}</p><a href="files/report.pdf">Annual report</a>')))
    expect(panel.get_by_role("link", name="Annual report")).to_have_attribute("href", f"{site.url}/files/report.pdf")


def test_reading_and_highlighting_never_change_the_page(browser, site, model):
    marked_up = FACT.replace("boathouse", '<i>boat</i>house<sup><a href="#note">[12]</a></sup>')
    body = f"<p style='height: 3000px'>{filler_paragraphs(1)[0]}</p><p>Before it. {marked_up} After it.</p>"
    model.scripts = [FACT]
    tab = browser.open(site.add("/", page(body)))
    tab.evaluate(
        """window.changes = [];
        new MutationObserver((found) => changes.push(...found))
          .observe(document, {subtree: true, childList: true, attributes: true, characterData: true})"""
    )
    browser.click_toolbar()
    answer_of(summary(browser.panel())).locator(".cite").click()
    assert browser.highlighted() == FACT.replace("boathouse", "boathouse[12]")
    expect(tab.locator("i")).to_be_in_viewport()
    assert tab.evaluate("changes.length") == 0


def test_a_citation_finds_its_frame_after_a_reload_and_says_when_it_is_gone(browser, site, model):
    model.scripts = [FACT]
    frame = site.add("/frame", CLOSED_ROOT.format(f"<p>{FACT}</p>"))
    panel = browser.summarize(site.add("/", page(f"<p>Notes.</p><iframe src={frame}></iframe>")))
    citation = answer_of(summary(panel)).locator(".cite")
    browser.tab.reload()
    citation.click()
    assert browser.highlighted(browser.tab.frames[1]) == FACT
    browser.tab.evaluate("text => { document.querySelector('iframe').outerHTML = text }", FACT.replace("is", "is not"))
    citation.click()
    expect(panel.locator("#toast")).to_contain_text("no longer in this tab")


def test_a_citation_in_a_scrolling_box_with_ruby_is_brought_into_view(browser, site, model):
    model.scripts = ["東京タワーの高さは333メートルである。"]
    lines = "行。<br>" * 300 + "<ruby>東京<rt>とうきょう</rt></ruby>タワーの高さは333メートルである。"
    panel = browser.summarize(site.add("/", page(f"<div style='height: 90vh; overflow: auto'><p>{lines}</p></div>")))
    answer_of(summary(panel)).locator(".cite").click()
    assert browser.highlighted().endswith("333メートルである。")
    expect(browser.tab.locator("ruby")).to_be_in_viewport()
