"""A citation never points at a passage that does not support its claim."""

import asyncio
import random
from contextlib import aclosing
from functools import partial
from itertools import pairwise

import pytest

from native_host.llm.model import Model
from native_host.retrieval.citing.refusals import declines, only_admits_gap
from native_host.retrieval.citing.statements import StatementSplitter, Text
from native_host.retrieval.citing.support import check_claim
from native_host.settings import ModelSettings
from tests.support.documents import FACT, QUESTION
from tests.support.reading import whole_pack

FERRY = "The ferry was built in 1962 and carries 1,200 passengers."
PURCHASE = "Norway bought the island from Sweden after a long dispute."
FARES = "Fares increased sharply when the bridge closed."
DOGS = "Dogs are not allowed on the upper deck."
BOATS = "The harbour holds 40 yachts and 12 trawlers."
WARDEN = "She retired to Bergen in 1998."
SOURCE = f"""{FACT}\n\n# Ferry\n\n{FERRY} {FARES} {DOGS}\n\n# History\n\n{PURCHASE} {BOATS}\n
# People\n\nIngrid Holm was the first warden. {WARDEN}\n
# Routes\n\n| Route | Minutes |\n|---|---|\n| Northbound | 35 |\n| Southbound | 50 |"""


@pytest.fixture
def pack():
    return whole_pack(SOURCE)


async def no_checker(premise, claim):
    return None


def find_support(claim, pack, question=""):
    return asyncio.run(check_claim(claim, pack, question, no_checker)).citations


def run(pack, pieces, **ending):
    splitter = StatementSplitter("Use data[2] here.")
    events = [*(event for piece in pieces for event in splitter.feed(piece)), *splitter.finish(**ending)]
    return "".join(
        each.text if isinstance(each, Text) else "✗✓"[bool(find_support(each.text, pack))] for each in events
    )


@pytest.mark.parametrize(
    ("claim", "question", "quotes"),
    [
        ("It is stored under the green watering can.", QUESTION, [FACT]),
        ("1962", "When was the ferry built?", [FERRY]),
        ("According to the page, the ferry carries 1200 passengers.", "", [FERRY]),
        ("The island was bought by Norway.", "Who bought the island?", [PURCHASE]),
        ("Dogs aren't allowed on the upper deck.", "", [DOGS]),
        ("There are twelve trawlers in the harbour.", "", [BOATS]),
        ("Ingrid Holm retired to Bergen.", "", [WARDEN]),
        ("The southbound route takes 50 minutes.", "", ["Southbound | 50"]),
        ("The ferry carries 1,200 passengers, and the harbour holds 40 yachts.", "", [FERRY, BOATS]),
    ],
)
def test_a_supported_claim_cites_its_sentence(pack, claim, question, quotes):
    citations = find_support(claim, pack, question)
    assert [citation.sentence.text for citation in citations] == quotes
    assert all(citation.sentence.text in pack.passages[citation.n - 1].text for citation in citations)


UNSUPPORTED = [
    ("The spare key to the boathouse is kept under the doormat.", QUESTION),
    ("The spare key to the boathouse is kept under the red watering can.", ""),
    ("The spare key to the boathouse is not kept under the green watering can.", ""),
    ("The ferry was built in 1965 and carries 1,200 passengers.", ""),
    ("The ferry was built in 1998.", "When was the ferry built?"),
    ("1998", "When was the ferry built?"),
    ("The ferry sank in 1962.", "When did the ferry sink?"),
    ("Denmark bought the island from Sweden after a long dispute.", ""),
    ("Sweden bought the island from Norway after a long dispute.", ""),
    ("Fares decreased sharply when the bridge closed.", ""),
    ("Dogs are allowed on the upper deck.", ""),
    ("The harbour holds 12 yachts.", ""),
    ("The southbound route takes 35 minutes.", ""),
    ("The ferry carries 1,200 passengers, so fares increased sharply.", ""),
    ("The ferry was built in 1962 and has a famous restaurant.", ""),
    ("Paris is the capital of France.", "What is the capital of France?"),
]


@pytest.mark.parametrize(("claim", "question"), UNSUPPORTED)
def test_an_unsupported_claim_gets_no_citation(pack, claim, question):
    assert find_support(claim, pack, question) == ()


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (f"{FERRY} It has wings. {DOGS}", f"{FERRY}✓ It has wings.✗ {DOGS}✓"),
        (f"{FERRY[:-1]} [7]. {DOGS}[2][3] {BOATS} [1, 2]", f"{FERRY}✓ {DOGS}✓ {BOATS}✓"),
        (f"## Facts\nThe facts are:\n1. {FERRY}\n2. {DOGS}\n", f"## Facts\nThe facts are:\n1. {FERRY}✓\n2. {DOGS}✓"),
        ("| Route | Time |\n|--|--|\n| Southbound | 50 |", "| Route | Time |\n|--|--|\n| Southbound | 50✓ |"),
        ("```\nx = a [1]\nx = a [1]\n```\n$$\ny = 2\n$$", "```\nx = a [1]\nx = a [1]\n```\n$$\ny = 2\n$$"),
        ("Values lie in [0, 1].", "Values lie in [0, 1].✗"),
        ("The text does not say who won.", "The text does not say who won."),
        (f"{DOGS} {DOGS} {DOGS} {BOATS}", f"{DOGS}✓ {DOGS}✓ {DOGS}✓"),
        (f"# A\n{DOGS}\n# B\n{DOGS}\n# C\n{DOGS} Go.", f"# A\n{DOGS}✓\n# B\n{DOGS}✓\n# C\n{DOGS}✓ Go.✗"),
        ("The list is [1, 2]. Use data[2].", "The list is [1, 2].✗ Use data[2].✗"),
        (f"$$x = 1\n$$\n- ```\n  y\n  ```\n{DOGS}", f"$$x = 1\n$$\n- ```\n  y\n  ```\n{DOGS}✓"),
    ],
    ids=[
        "prose",
        "own-citations",
        "list",
        "table",
        "code",
        "interval",
        "admits-gap",
        "loops",
        "headings",
        "brackets",
        "fences",
    ],
)
def test_marks_land_in_the_same_place_however_the_stream_is_cut(pack, answer, expected):
    chance = random.Random(7)
    assert run(pack, [answer]) == run(pack, answer) == expected
    for _ in range(30):
        cuts = [0, *sorted(chance.sample(range(len(answer)), 8)), len(answer)]
        assert run(pack, [answer[start:end] for start, end in pairwise(cuts)]) == expected


def test_half_a_sentence_is_not_cited(pack):
    assert run(pack, [f"{DOGS} The ferry was built"], cut_short=True) == f"{DOGS}✓ The ferry was built"


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("The team almost won the cup in 2019.", "The team won the cup in 2019."),
        ("The mayor denied that she took money from the builder.", "The mayor took money from the builder."),
        ("The museum is open every day except Monday.", "The museum is open on Monday."),
        ("The drug may reduce night attacks.", "The drug reduces night attacks."),
        ("Samples were frozen at -20 degrees.", "Samples were frozen at 20 degrees."),
        ("The stadium cost 12 million euros.", "The stadium cost 12 euros."),
        ("The drug costs $40 a month.", "The drug costs €40 a month."),
        ("The council voted 7 to 2.", "The council voted 2 to 7."),
        ("The river flooded after the dam broke.", "The dam broke after the river flooded."),
        ("City rents rose, while wages fell.", "Wages rose, while city rents fell."),
    ],
)
def test_a_sentences_own_words_can_still_misstate_it(source, claim):
    pack = whole_pack(source)
    assert find_support(source, pack)
    assert find_support(claim, pack) == ()


def test_a_heading_does_not_lend_one_topic_to_another():
    pack = whole_pack("# Cats and dogs\n\nCats sleep on the warm upper deck.")
    assert find_support("Dogs sleep on the warm upper deck.", pack) == ()


def test_an_unsupported_claim_points_at_where_to_check_it(pack):
    assert asyncio.run(check_claim("The ferry was built in 1965.", pack, "", no_checker)).closest.text == FERRY


def test_the_real_checker_cites_paraphrases_and_nothing_false(pack, checker):
    paraphrases = {
        "Fares went up steeply when the bridge closed.": FARES,
        "Dogs are not permitted on the upper deck.": DOGS,
        "The ferry, built in 1962, transports 1,200 passengers.": FERRY,
    }

    rearranged = [("The ferry carries 1962 passengers.", "")]

    async def quotes(claims):
        async with aclosing(Model()) as model:
            entails = partial(model.entailment, ModelSettings())
            checked = [await check_claim(claim, pack, question, entails) for claim, question in claims]
        return {each.text: each.citations[0].sentence.text for each in checked if each.citations}

    assert not any(find_support(claim, pack) for claim in paraphrases)
    assert asyncio.run(quotes([*((claim, "") for claim in paraphrases), *UNSUPPORTED, *rearranged])) == paraphrases


@pytest.mark.parametrize(
    ("reply", "is_refusal"),
    [
        ("Sorry, there is no information available about that.", True),
        ("Not mentioned in the given text.", True),
        ("不在此页面中。", True),
        ("Not in the textbook sense: it is a fungus.", False),
        ("Not mentioned in the will, Anna got nothing.", False),
    ],
)
def test_a_claim_that_begins_like_a_refusal_still_needs_support(reply, is_refusal):
    assert declines(reply) == only_admits_gap(reply) == is_refusal
