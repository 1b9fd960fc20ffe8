import pytest

from native_host.reading.html import read_html
from tests.support.documents import page

FILLER = "The hive stands at the far end of the orchard, where the morning sun reaches it before the dew is gone."
KINDS = "Clover Heather Acacia Lime Thyme Chestnut Lavender Buckwheat Orange Manuka".split()
MENU = "<nav><a href=/>Home</a></nav>"


def text(marker, count=1):
    return "".join(f"<p>{marker} {nth}. {FILLER}</p>" for nth in range(count))


def cards(extra="", name="card", kinds=KINDS):
    items = (
        f"<div class={name}><div><a href=/{kind}>{kind} honey from the valley</a></div>"
        f"<p>£{5 + nth}.50</p>{extra}</div>"
        for nth, kind in enumerate(kinds)
    )
    return f"<div>{''.join(items)}</div>"


def posts(*bodies, name="post"):
    return "".join(
        f"<div class={name}><div><a href=/u>keeper{nth % 2}</a></div><div>Senior member</div><div>{body}</div>"
        "<div><a href=/r>Reply</a></div></div>"
        for nth, body in enumerate(bodies)
    )


def check(body, main, aside):
    blocks = read_html(page(MENU + body), "a").blocks
    found, others = ("\n".join(block.text for block in blocks if block.main is wanted) for wanted in (True, False))
    assert [each for each in main if each not in found] == []
    assert [each for each in ("Home", *aside) if each in found or each not in others] == []
    return found


@pytest.mark.parametrize("name", ["post", "comment"])
def test_a_thread_keeps_posts_and_authors_without_their_labels(name):
    thread = posts(*(text(f"Post{nth}", 2) for nth in range(8)), name=name)
    found = check(f"<h1>Swarms</h1><div>{thread}</div>", ["Swarms", "Post0", "Post7"], ["Senior member", "Reply"])
    assert found.count("keeper1") == 4


def test_short_replies_to_a_long_post_are_content():
    check(f"<h1>Swarms</h1><div>{posts(text('Question', 30), 'Try a box.', 'It worked.')}</div>", ["It worked."], [])


def test_a_quoted_post_counts_once():
    replies = [
        f"<blockquote>{text('Question')}</blockquote>{text('Answer')}",
        f"<blockquote>{text('Book')}</blockquote>",
    ]
    assert check(f"<div>{posts(text('Question'), *replies)}</div>", ["Answer", "Book"], []).count("Question") == 1


def test_comments_under_an_article_are_not_content_however_long():
    comments = f"<div id=comments>{posts(*[text('Remark', 5)] * 6, name='entry')}</div>"
    article = f"<h1>Swarms</h1><div>{text('Story', 5)}</div>{comments}"
    check(article, ["Story 4"], ["Remark"])
    check(f"<div class=forum-page>{article}</div>", ["Story 4", "Remark"], [])


@pytest.mark.parametrize("name", ["card", "promo"])
def test_a_listing_keeps_its_items_and_introduction(name):
    items = cards("<p>In stock</p><p><a href=/b>Add to basket</a></p>", name, KINDS * 4)
    html = f"<h1>Honey</h1><div>{text('Intro')}</div><div class=filters><p>By colour</p></div>{items}"
    check(html, ["Intro", "Clover honey", "Manuka honey", "£14.50", "In stock"], ["Add to basket", "By colour"])


def test_a_shop_s_items_count_beside_a_long_text_about_them():
    check(f"<div><h1>Honey</h1>{cards()}<div>{text('About', 12)}</div></div>", ["£14.50", "About 11"], [])


def test_teasers_after_an_article_are_not_a_listing():
    teasers = cards(f"<p>{FILLER}</p>", kinds=KINDS * 10)
    check(f"<div><h1>Swarms</h1>{text('Story', 10)}</div>{teasers}", ["Story 9"], ["Clover honey"])


def test_a_product_keeps_its_price_and_facts_but_not_other_products():
    box = "<div><h1>Smoker</h1><p>$24.00</p><ul><li>Steel body</li></ul></div>"
    rest = f"<div>{text('Description', 8)}</div>{cards()}<div class=reviews>{text('Opinion', 12)}</div>"
    check(f"<div>{box}{rest}</div>", ["$24.00", "Steel body", "Description 7"], ["Clover honey", "Opinion"])


def test_docs_keep_reading_lists_and_sections_named_like_furniture():
    links = "".join(f"<li><a href=/{kind}>How to extract and bottle {kind} honey</a>" for kind in KINDS)
    section = f"<div class=section id=cookies><h2>Cookies</h2>{text('Jar')}</div>"
    html = f"<div>{text('Banner', 3)}</div><main><h1>Guide</h1>{text('Step', 4)}{section}<ul>{links}</ul>"
    check(f"{html}<p><a href=/next>Next page</a></p></main>", ["Jar", "bottle Manuka"], ["Banner", "Next page"])


def test_a_restaurant_s_menu_is_no_navigation():
    check(f"{text('Welcome', 4)}<div class=menu>{text('Dish', 3)}</div>", ["Dish 2"], [])


@pytest.mark.parametrize("name", ["cookie-banner", "modal"])
def test_a_long_notice_does_not_outweigh_a_short_page(name):
    check(f"<div>{text('Story', 3)}</div><div class={name}>{text('Terms', 30)}</div>", ["Story"], ["Terms"])


def test_an_open_dialog_in_a_captured_page_can_be_the_content():
    html = f"<div>{text('Board', 3)}</div><div role=dialog data-at=0:7>{text('Card', 30)}</div>"
    check(html, ["Card 29"], ["Board"])
    assert read_html(page(html), "a").blocks[-1].anchor == "0:7"


def test_hiding_classes_count_only_where_they_hide():
    hidden = "<p class=hidden>Error</p><p class='hidden md:block'>Wide</p><p class=hidden data-at=0:1>Seen</p>"
    check(text("Story", 4) + hidden, ["Wide", "Seen"], ["Error"])


@pytest.mark.parametrize("body", ["", "<nav><a href=/>Home</a></nav>", "<footer>Legal</footer>", "<h1>A</h1><p>$5"])
def test_a_page_with_nothing_else_is_all_content(body):
    assert all(block.main for block in read_html(page(body), "a").blocks)
