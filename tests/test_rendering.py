from selectolax.lexbor import LexborHTMLParser

from native_host.messaging.rendering import citation_mark, render_answer, render_blocks, render_quote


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


def test_every_equation_number_is_shown_in_the_reader():
    rows = r"\begin{align*} a&=b \tag{6} \\ c&=d \tag{7} \end{align*}"
    body = LexborHTMLParser(render_blocks(f"$${rows}$$")).body
    assert "".join(body.text().split()) == "a=b(6)c=d(7)"
    assert body.css_first("button").attributes["data-latex"] == rows
    assert LexborHTMLParser(render_blocks(r"$$x=1\tag{2a}$$")).css_first(".tag").text() == "(2a)"


def test_a_table_with_spans_keeps_its_formulas_and_its_dollars_in_the_reader():
    cells = '<td colspan="2" onclick="x()">$a&lt;b$</td><td>&#36;5 to &#36;6<script>x()</script></td>'
    formula, prose = LexborHTMLParser(render_blocks(f"<table>\n<tr>{cells}</tr>\n</table>")).css("td")
    assert formula.attributes == {"colspan": "2"}
    assert formula.css_first("button").attributes["data-latex"] == "a<b"
    assert prose.inner_html == "$5 to $6"


def test_a_function_name_stands_apart_from_its_argument():
    assert '<mo lspace="0.1em" rspace="0.15em">tan</mo><mi>x</mi>' in render_answer(r"$\tan x$")


def test_styled_letters_become_their_own_characters():
    assert rendered(r"$\mathbf{a1}\mathbb{RA}\boldsymbol{\alpha}\mathfrak{Cg}\not=$").text().strip() == "𝐚𝟏ℝ𝔸𝜶ℭ𝔤≠"
    assert [each.text() for each in rendered(r"$\mathrm{d}x\Gamma$").css("[mathvariant=normal]")] == ["d", "Γ"]


def test_a_matrix_shares_a_row_with_its_brackets_alone():
    row = rendered(r"$$\frac12\begin{vmatrix}a\\b\end{vmatrix}x$$").css_first("mtable").parent
    assert [(each.tag, each.attributes.get("stretchy")) for each in row.iter()] == [
        ("mo", "true"),
        ("mtable", None),
        ("mo", "true"),
    ]


def test_lines_and_rules_survive_in_a_form_that_chromium_draws():
    assert [row.text() for row in rendered(r"$$\begin{gathered}a\\b\end{gathered}$$").css("mtr")] == ["a", "b"]
    array = rendered(r"$$\begin{array}{cc|c}1&2&3\end{array}$$")
    assert [cell.text() for cell in array.css("mtd[columnlines=solid]")] == ["2"]
