import pytest

from native_host import settings
from tests.support.documents import page
from tests.support.programs import sidelight_json

TOPICS = "anchors buoys cranes dredgers engines ferries gulls hulls islands jetties keels lighthouses".split()


def sentence(topic, nth):
    return f"The harbour keeps careful records of its {topic}, and entry {nth} describes their repair."


@pytest.fixture
def report(tmp_path):
    """The first section is as long as all the others together."""
    sections = [
        f"<h2>On {topic}</h2>" + "".join(f"<p>{sentence(topic, n)}</p>" for n in range(12 if place else 130))
        for place, topic in enumerate(TOPICS)
    ]
    references = "".join(f"<li>Harbour records of repair, volume {n}. Dockside Press, {1980 + n}." for n in range(30))
    body = f"<article><h1>Report</h1>{''.join(sections)}<h2>References</h2><ol>{references}</ol></article>"
    (path := tmp_path / "report.html").write_text(page(body, "Report"))
    return path


def test_every_section_is_read_and_has_a_cited_point_and_nothing_else_is_shown(model, report):
    model.scripts = [
        "Summary:\n- The harbour keeps careful records of its anchors.\n- The harbour was founded by pirates."
    ]
    (result,) = sidelight_json("summarize", report)
    points = result["answer"].splitlines()
    assert points[0].startswith("- The harbour keeps careful records of its anchors. [")
    assert all(topic in point and point.endswith("]") for topic, point in zip(TOPICS, points, strict=True))
    assert all(topic in model.prompts[0] for topic in TOPICS)
    assert "[?]" not in result["answer"]
    assert "Dockside" not in model.prompts[0]
    assert len(model.prompts[0]) < 4000


def test_one_line(model, report):
    model.scripts = [
        "The harbour keeps careful records of its anchors. The harbour keeps careful records of its buoys."
    ]
    answer = sidelight_json("summarize", report, "--length", "line")[0]["answer"]
    assert answer.partition(" [")[0] == "The harbour keeps careful records of its anchors."
    assert "buoys" not in answer


def test_section_by_section(model, report):
    model.scripts = [f"- The harbour keeps careful records of its {topic}." for topic in TOPICS]
    (result,) = sidelight_json("summarize", report, "--length", "sections")
    for topic, part, citation in zip(TOPICS, result["answer"].split("\n\n"), result["citations"], strict=True):
        assert part == f"**On {topic}**\n- The harbour keeps careful records of its {topic}. [{citation['n']}]"
        assert topic in result["evidence"][citation["n"] - 1]["text"]


def test_reading_everything_shows_the_model_every_sentence(model, report):
    sidelight_json("summarize", report, "--length", "everything")
    read = "".join(model.prompts)
    assert all(sentence(topic, n) in read for topic in TOPICS for n in range(12))
    assert sentence(TOPICS[0], 129) in read


def test_a_summary_is_asked_for_in_the_users_language_unless_another_is_set(model, host, report):
    key = host.read(report.read_bytes())["key"]
    host.call(type="summarize", document=key, language="de-AT")
    settings.store("answer.language", "French")
    host.call(type="summarize", document=key, language="de-AT")
    assert [prompt.rpartition(" ")[2] for prompt in model.prompts] == ["German.", "French."]
