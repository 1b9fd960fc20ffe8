import pytest

from ocr.blocks import UNREAD_FORMULA, Region
from ocr.geometry import Box
from ocr.line_ends import vocabulary_of
from ocr.phrases import phrase
from ocr.sheet import Line, Word

BOX = Box(0, 0, 10, 10)


def word(text, **traits):
    return Word(text, BOX, 10, **traits)


def lines(text):
    return [[word(each) for each in line.split()] for line in text.split("\n")]


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("an exam-\nple", "an example"),
        ("soft\xad\nware", "software"),
        ("a well-\nknown rule", "a well-known rule"),
        ("rule-\nbased", "rule-based"),
        ("high-\ner", "higher"),
        ("state-of-the-\nart", "state-of-the-art"),
        ("Navier-\nStokes", "Navier-Stokes"),
        ("COVID-\n19", "COVID-19"),
        ("INTRO-\nDUCTION", "INTRODUCTION"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("this -\nthat", "this - that"),
        ("pages 3–\n7", "pages 3–7"),
        ("https://example.org/long-\nname", "https://example.org/long-name"),
        ("https://example.\norg/a", "https://example.org/a"),
        ("https://example.org.\nThen", "https://example.org. Then"),
        ("日本語の\n文章", "日本語の文章"),
        ("한국어\n문장", "한국어 문장"),
    ],
)
def test_line_ends(printed, read):
    assert phrase(lines(printed)).text == read


def test_the_page_s_own_spelling_settles_a_hyphen():
    vocabulary = vocabulary_of([Line(tuple(lines("Co-author, lowland")[0]), BOX, 10)])
    assert phrase(lines("co-\nauthor of low-\nland"), vocabulary).text == "co-author of lowland"


@pytest.mark.parametrize(("mark", "read"), [("6", "10⁶"), ("-3", "10⁻³"), ("th", "10th"), ("q", "10^(q)")])
def test_raised_marks_stay_apart_from_the_number(mark, read):
    assert phrase([[word("10"), word(mark, raised=True, joined=True)]]).text == read


def test_formulas_never_touch_a_dollar_or_a_digit():
    words = [word("a", kind="formula"), word("b", kind="formula", joined=True), word("2", joined=True), word("$5")]
    assert phrase([words]).markdown == r"$a$ $b$ 2 \$5"


def test_links_span_words_and_only_safe_schemes_are_kept():
    words = [word("our", link="https://example.org"), word("site", link="https://example.org")]
    assert phrase([[*words, word("*x*", link="javascript:x")]]).markdown == r"[our site](https://example.org) \*x\*"


def test_typewriter_words_are_code_only_among_others():
    code = [word("ls", mono=True), word("-l", mono=True)]
    assert phrase([[word("Run"), *code]]).markdown == "Run `ls -l`"
    assert phrase([code]).markdown == "ls -l"


def test_an_unread_formula_is_marked_and_located():
    read = phrase([[word("so"), word("", kind="unread")]])
    assert (read.text, read.regions) == (f"so {UNREAD_FORMULA}", (Region("formula", BOX),))


@pytest.mark.parametrize(("first", "read"), [("a=", "$a= b$"), (r"a\in", r"$a\in b$"), ("a^+", "$a^+$ $b$")])
def test_a_formula_broken_at_an_operator_is_whole_again(first, read):
    assert phrase([[word(first, kind="formula")], [word("b", kind="formula")]]).text == read


def test_doubled_single_quotes_are_double_quotes():
    assert phrase(lines("‘‘so’’ it’s")).text == "“so” it’s"


def test_a_raised_citation_keeps_plain_digits():
    assert phrase([[word("silt"), word("[1]", raised=True, joined=True)]]).text == "silt[1]"


def test_a_korean_word_is_joined_where_the_page_or_its_ending_tells():
    vocabulary = vocabulary_of([Line((word("보험금"),), BOX, 10)])
    assert phrase(lines("이 보\n험은 기준\n을 정한\n방법"), vocabulary).text == "이 보험은 기준을 정한 방법"
