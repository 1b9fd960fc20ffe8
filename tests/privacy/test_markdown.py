"""Markdown that Sidelight writes, as viewers with and without maths draw it."""

import random
import re
from html import escape

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from selectolax.lexbor import LexborHTMLParser

from native_host.document import to_markdown
from native_host.jobs.events import Done, Text
from native_host.jobs.keeping import export
from native_host.messaging.rendering import render_answer, render_blocks
from native_host.messaging.views import AnswerView, quote_view
from native_host.reading.html import all_blocks, read_html
from native_host.reading.markdown import read_markdown
from native_host.reading.plain import read_text
from native_host.store.records import Conversation, Excerpt, Mark, Quote, TurnRecord

LINK = "https://example.org/own"
VIEWERS = [
    MarkdownIt("js-default", {"html": True}),
    MarkdownIt("js-default", {"html": True}).use(dollarmath_plugin, allow_labels=False),
    MarkdownIt("js-default", {"html": True}).use(
        dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False
    ),
]
for each in VIEWERS:
    each.validateLink = lambda _: True
INERT_TAGS = set(
    "html head body h1 h2 h3 h4 h5 h6 p ul ol li pre code a s em strong br hr blockquote table thead tbody tr th td "
    "span div".split()
)
ACTIVE = ["<img src=x>", "![a](//evil.test/a)", "[a](javascript:x)", "<javascript:x>", "[a]: //evil.test/a", "![a]"]
# Some turn into syntax only when text is normalised, or invisible characters are removed.
SYNTAX = [*"`$\\|![]()<~ a5\n\u200b\xad\u1fef", "``", "```", "$$", "\n\n", "`\u200b`", "!\u200b", "![", "&lt;"]
SHAPES = [
    "{}",
    "<code>{}</code>",
    "<code>{}</code>",
    '<math alttext="{}"></math>',
    '<math alttext="{}" display="block"></math>',
    "<s>{}</s>",
    "<pre>{}</pre>",
]
WRAPPERS = ["{}", "{}", "{}", f'<a href="{LINK}">{{}}</a>', '<a href="#">{}</a>']
BLOCKS = [
    "<p>{}</p>",
    "<h2>{}</h2>",
    "<ul><li>{}</li></ul>",
    "<table><tr><th>a<th>b<tr><td>{}<td>c</table>",
    "<table><tr><th colspan=2>a<tr><td>{}<td>c</table>",
]


def what_acts(markdown):
    found = []
    for viewer in VIEWERS:
        for node in LexborHTMLParser(viewer.render(markdown)).css("*"):
            if node.tag not in INERT_TAGS or node.attributes.get("href", LINK) != LINK:
                found.append(node.html)
    return found


def hostile_text(chance, most=3):
    return "".join(chance.choice(chance.choice([ACTIVE, SYNTAX, SYNTAX])) for _ in range(chance.randint(1, most)))


def hostile_html(chance):
    pieces = (chance.choice(SHAPES).format(escape(hostile_text(chance))) for _ in range(chance.randint(2, 4)))
    return chance.choice(BLOCKS).format("".join(chance.choice(WRAPPERS).format(each) for each in pieces))


def conversation_of(text):
    cited = [Quote(LINK, text, Excerpt(text))]
    return Conversation(
        "c", LINK, text, [TurnRecord("t", 1e9, "page", text, text, text, [Mark(len(text), [1])], cited)]
    )


def copied(answer):
    view = AnswerView(quote_view)
    return [reply for event in (Text(answer), Done(None, 0)) for reply in view.replies(event)][-2]["text"]


def test_the_viewers_notice_what_acts():
    assert all(map(what_acts, [*ACTIVE[:4], "\n\n".join(ACTIVE[4:])]))


def test_no_page_can_make_its_markdown_act():
    chance = random.Random(1)
    for html in (hostile_html(chance) for _ in range(1200)):
        assert not what_acts(markdown := to_markdown(all_blocks(html))), (html, markdown)


@pytest.mark.parametrize(
    "html",
    [
        f'<p>Look!\u200b<a href="{LINK}">here</a></p>',
        '<p><math alttext="`"></math> and <code>&lt;img src=x&gt;</code></p>',
        "<p><code>`\u200b` &lt;img src=x&gt;</code></p>",
        f'<p><a href="{LINK}"><math alttext="![x"></math></a></p>',
    ],
)
def test_marks_cannot_be_put_together_from_pieces(html):
    assert not what_acts(to_markdown(all_blocks(html)))


def test_code_keeps_its_tags():
    assert to_markdown(all_blocks("<p>Use <code>&lt;b&gt;a[0](x)</code></p>")) == "Use `<b>a[0](x)`"


def test_no_text_can_make_a_file_an_export_or_a_copy_act():
    chance = random.Random(2)
    for text in (hostile_text(chance, 8) for _ in range(300)):
        read = [to_markdown(reader(text, "a").blocks) for reader in (read_text, read_markdown)]
        for markdown in (*read, export.as_markdown(conversation_of(text)), copied(text)):
            assert not what_acts(markdown), (text, markdown)


@pytest.mark.parametrize("code", ["<img src=a.png>", r"if found[0]: split(r'\[(a)\]')", "echo $$; cat <file"])
def test_a_copy_in_which_nothing_acts_is_exact(code):
    answer = f"Call `f[0](x)`:\n\n```html\n{code}\n```"
    assert copied(answer) == answer


def test_a_fence_that_opens_inside_a_formula_shields_nothing():
    answer = "$$\n```\n$$\n<img src=x>\n```"
    assert what_acts(answer) and not what_acts(copied(answer))


@pytest.mark.parametrize(
    "latex",
    [
        r"\href{javascript:x()}{y}",
        r"\url{https://evil.test}",
        r"\includegraphics{https://evil.test/a.png}",
        r"\style{background:url(//evil.test/a)}{y}",
        r"\htmlStyle{background:url(//evil.test/a)}{y}",
        r"\bbox [background:url(//evil.test/a)]{y}",
        r"\unicode[a;background:url(//evil.test/a)]{65}",
        r"\mmlToken{mi}[href=javascript:x()]{y}",
    ],
)
def test_a_formula_neither_links_nor_loads(latex):
    blocks = [block for shape in BLOCKS for block in all_blocks(shape.format(f'<math alttext="{latex}"></math>'))]
    for markdown in (to_markdown(blocks), export.as_markdown(conversation_of(f"${latex}$")), copied(f"${latex}$")):
        assert re.match(r"\\\w+", latex)[0] not in markdown
    for html in (render_answer(f"${latex}$"), render_blocks(f"$${latex}$$")):
        assert not LexborHTMLParser(html).css("a, img, [href], [src], [style]")


def test_no_code_block_asks_to_be_drawn_or_run():
    code = '```mermaid\nflowchart\nA@{ img: "https://evil.test/a" }\n```\n\n```python\nx = 1\n```'
    for markdown in (
        to_markdown(read_markdown(code, "a").blocks),
        export.as_markdown(conversation_of(code)),
        copied(code),
    ):
        assert [each.info for each in VIEWERS[0].parse(markdown) if each.type == "fence"] == ["text", "python"]


def test_only_a_local_page_can_link_to_a_local_file():
    html = '<base href="file:///notes/"><p><a href="file:///notes/tax.pdf">The paper</a> <a href="a.pdf">More</a></p>'
    on_the_web = read_html(html, LINK, LINK)
    assert "file:" not in f"{on_the_web.pdf_links}{to_markdown(on_the_web.blocks)}"
    assert len(read_html(html, "file:///a.html", "file:///a.html").pdf_links) == 2
