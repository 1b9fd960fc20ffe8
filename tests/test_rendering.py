from selectolax.lexbor import LexborHTMLParser

from native_host.messaging.rendering import citation_mark, render_answer, render_quote


def rendered(markdown):
    return LexborHTMLParser(render_answer(markdown)).body


def test_tables_code_and_formulas_are_rendered():
    body = rendered("| a |\n|---|\n| $x^2$ |\n\n```\n$y$\n```\n\n\\[\\frac{1}{2}\\]\n\n$$\n\\sqrt{z}\n$$")
    assert body.css_first("td msup").text() == "x2"
    assert body.css_first("pre").text() == "$y$\n"
    assert body.css_first("math[display=block] mfrac")
    assert body.css_first("math[display=block] msqrt")


def test_prices_are_not_formulas():
    assert rendered("From $5 to $10, or US$3-US$4.").text().strip() == "From $5 to $10, or US$3-US$4."


def test_a_broken_formula_is_shown_as_its_source():
    assert rendered("$x^2^3 \\right)$").css_first("code").text() == "x^2^3 \\right)"


def test_model_text_stays_text():
    hostile = (
        "<script>x()</script> <img src=x onerror=x()> ![a](https://example.org/a.png) [b](javascript:x()) "
        '<https://example.org> <button data-cite="1"></button> $\\href{javascript:x()}{y}\\text{<img src=x>}$'
    )
    for html in (render_answer(hostile), render_quote(hostile)):
        body = LexborHTMLParser(html).body
        assert not body.css("script, img, a, button, [href], [src], [style]")
        assert "<script>x()</script>" in body.text()


def test_a_citation_adds_no_text():
    body = rendered(f"**Bees dance.**{citation_mark(2)}")
    assert body.text().strip() == "Bees dance."
    assert body.css_first("strong")
    assert body.css_first("button").attributes["data-cite"] == "2"
