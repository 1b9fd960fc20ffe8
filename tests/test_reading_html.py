import pytest
from markdown_it import MarkdownIt

from native_host.reading.html import read_html
from tests.support.documents import BEES, page
from tests.support.reading import markdown_of, open_source

PROSE = "".join(f"<p>{sentence} {sentence}</p>" for sentence in BEES)
TEX = '<annotation encoding="application/x-tex">x^2</annotation>'


def test_structure_becomes_markdown():
    html = """<h1>Tea</h1><p>Brew <b>hot</b>, see <a href="https://example.org/a b">this guide</a> and <code>a*b</code>,
      then wait for the leaves to settle at the bottom of the pot.</p>
      <ol start="3"><li>Boil<ul><li>Fresh water</li></ul></li><li>Pour</li></ol>
      <pre><code class="language-py">if hot:\n    pour()</code></pre>
      <table><tr><th>Tea</th><th>Minutes</th></tr><tr><td>Green | white</td><td>2</td></tr></table>"""
    assert markdown_of(page(html)) == (
        "# Tea\n\nBrew hot, see [this guide](https://example.org/a%20b) and `a*b`, "
        "then wait for the leaves to settle at the bottom of the pot.\n\n"
        "3. Boil\n   - Fresh water\n4. Pour\n\n```py\nif hot:\n    pour()\n```\n\n"
        "| Tea | Minutes |\n| --- | --- |\n| Green \\| white | 2 |"
    )


def test_spanning_cells_stay_html_and_each_row_stands_alone():
    html = page("<table><tr><th>Year<th>Team<tr><td rowspan=2>1990<td>A &lt; B<tr><td>C</table>")
    (table,) = open_source(html).document.blocks
    assert '<td rowspan="2">1990</td><td>A &lt; B</td>' in table.markdown
    assert table.text == "Year | Team\n1990 | A < B\n1990 | C"


@pytest.mark.parametrize(
    "markup",
    [
        f'<span class="katex"><span><math><semantics><mi>x</mi>{TEX}</semantics></math></span><span>x2</span></span>',
        '<span class="MathJax_Preview">x2</span><span class="MathJax" id="M-1-Frame">x2</span>'
        '<script type="math/tex" id="M-1">x^2</script>',
        '<mjx-container><mjx-math data-latex="x^2">x2</mjx-math></mjx-container>',
        '<span class="mwe-math-element"><span style="display: none"><math alttext="{\\displaystyle x^2}"></math></span>'
        '<img alt="{\\displaystyle x^2}"></span>',
        '<script src="/mathjax/tex-chtml.js"></script>\\(x^2\\)',
    ],
    ids=["katex", "mathjax-2", "mathjax-4", "wikipedia", "not-yet-typeset"],
)
def test_a_formula_is_read_once_as_latex(markup):
    assert markdown_of(page(f"<p>Area {markup} costs $5.</p>")) == "Area $x^2$ costs \\$5."


def test_bare_mathml_is_converted():
    mathml = "<mfrac><msup><mi>α</mi><mn>2</mn></msup><msqrt><mi>sin</mi><mi>x</mi></msqrt></mfrac><mo>≤</mo><mn>1</mn>"
    expected = r"$$\frac{\alpha^{2}}{\sqrt{\sin x}}\leq 1$$"
    assert markdown_of(page(f'<math display="block">{mathml}</math>')) == expected


def test_exponents_survive_and_footnote_marks_go():
    html = '<h2>Size<span>[<a href="/e">edit</a>]</span></h2>'
    html += '<p>It has 10<sup>6</sup> cells.<sup><a href="#n">[1]</a></sup>'
    assert markdown_of(page(html)) == "## Size\n\nIt has 10⁶ cells."


def test_struck_text_stays_struck():
    (block,) = open_source(page("<p>Now <del>$50</del> $30")).document.blocks
    assert (block.text, block.markdown) == ("Now ~~$50~~ $30", "Now ~~\\$50~~ \\$30")


def test_furniture_is_kept_outside_the_main_content():
    html = page(f"<nav>Home</nav><div class='has-sidebar'>{PROSE}<div class='shareBar'>Share</div></div><footer>Legal")
    main, everything = markdown_of(html), markdown_of(html, everything=True)
    assert all(sentence in main for sentence in BEES)
    for word in ("Home", "Share", "Legal"):
        assert word not in main
        assert word in everything


def test_a_section_is_not_furniture_because_of_its_title():
    assert "Earlier hives" in markdown_of(page(f"{PROSE}<section id='related-work'><p>Earlier hives.</p></section>"))


def test_page_text_stays_text_in_markdown():
    html = """<p>&lt;script&gt;x()&lt;/script&gt; ![a](https://example.org/a.png)</p>
      <p># no heading</p><p>1. no list</p>
      <p>A script link <a href="javascript:x()">goes</a>
      and a cry!<a href="https://example.org/b.png">b</a> \x1b[2J</p>"""
    markdown = markdown_of(page(html))
    rendered = MarkdownIt().render(markdown)
    assert not any(active in rendered for active in ("<script", "<img", "<h1", "<ol", "javascript:", "\x1b"))
    assert "&lt;script&gt;x()" in rendered


def test_pdf_links_are_listed_once():
    links = (
        '<a href="a.PDF">Paper</a><a href="a.PDF#page=2">Again</a><a href="/pdf/12">Arxiv</a><a href="pdf.html">No</a>'
    )
    document = open_source(page(links, head='<base href="https://example.org/x/">')).document
    assert [(link.url, link.text) for link in document.pdf_links] == [
        ("https://example.org/x/a.PDF", "Paper"),
        ("https://example.org/pdf/12", "Arxiv"),
    ]


def test_deep_nesting_loses_nothing():
    assert markdown_of(page("<div>" * 3000 + "At the bottom.")) == "At the bottom."


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        ("https://papers.test/1.pdf", "https://papers.test/1.pdf"),
        (" ../pdf/1 ", "https://journal.test/pdf/1"),
        ("file:///tmp/1.pdf", ""),
        ("javascript:open()", ""),
        ("http://[", ""),
        (" ", ""),
    ],
)
def test_an_abstract_page_names_its_full_text(declared, expected):
    html = page("<p>An abstract.</p>", head=f'<meta name="citation_pdf_url" content="{declared}">')
    assert read_html(html, "a", "https://journal.test/abs/1").full_text == expected
