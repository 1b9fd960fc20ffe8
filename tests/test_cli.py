import pytest

from native_host import paths, settings
from tests.support.documents import BEES, FACT, QUESTION, bees_page, long_page, pdf
from tests.support.programs import sidelight, sidelight_json


@pytest.fixture
def harbour(tmp_path):
    (path := tmp_path / "Harbour nötes.HTML").write_text(long_page())
    return path


@pytest.fixture
def paper(tmp_path):
    (path := tmp_path / "bees.pdf").write_bytes(pdf(BEES))
    return path


def test_read_gives_one_line_per_source_and_goes_on_after_a_failure(paper, site):
    url = site.add("/bees", bees_page(), "application/octet-stream")
    book, missing, gone, web = sidelight_json(
        "read", paper, "no.txt", f"{site.url}/no", url, "--pages", "2,4", status=1
    )
    assert book["pages"] == [
        {"number": n, "label": str(n), "method": "text", "methods": ["text"], "markdown": BEES[n - 1]} for n in (2, 4)
    ]
    assert (missing["source"], missing["error"]["code"]) == ("no.txt", "file_error")
    assert "404" in gone["error"]["message"]
    assert (web["source"], web["title"]) == (url, "The life of bees")
    assert web["markdown"].startswith("# The life of bees\n\nHoneybees")


def test_saving_never_overwrites(paper, tmp_path):
    (tmp_path / "bees.md").write_text("My notes")
    for _ in range(2):
        assert sidelight("ocr", paper, "-o", tmp_path).stdout.strip() == str(tmp_path / "bees-2.md")
    assert (tmp_path / "bees.md").read_text() == "My notes"
    assert (tmp_path / "bees-2.md").read_text().startswith(BEES[0])


def test_ask_cites_the_evidence_and_marks_what_it_lacks(harbour, model):
    model.scripts = [f"{FACT} [9] The lock is made of \x1b\x07gold."]
    (result,) = sidelight_json("ask", harbour, QUESTION)
    (citation,) = result["citations"]
    assert citation == {"n": citation["n"], "quote": FACT, "source": str(harbour), "page": None, "page_label": None}
    assert FACT in result["evidence"][citation["n"] - 1]["text"]
    assert result["answer"] == f"{FACT} [{citation['n']}] The lock is made of gold. [?]"
    assert 0 < result["timings"]["first_token_s"] <= result["timings"]["total_s"]


def test_summarize_names_pages(paper, model):
    model.scripts = [f"- {BEES[2]}"]
    assert sidelight("summarize", paper).stdout == (
        f"- {BEES[2]} [3]\n\n[3] “{BEES[2]}” (page 3)\nThe model saw all of the text.\n"
    )


def test_pack_is_what_the_model_would_see(harbour, model):
    settings.store("pack.max_chars", "900")
    first, second = sidelight_json("ask", harbour, "-", "--pack", stdin=f"\ufeff{QUESTION}\r\n\nWho measured?\n")
    assert (first["question"], second["question"]) == (QUESTION, "Who measured?")
    assert not model.requests
    assert sum(len(each["text"]) for each in first["evidence"]) <= 900
    sidelight("ask", harbour, QUESTION)
    assert "\n\n".join(each["text"] for each in first["evidence"]) in model.prompts[0]


def test_chat_follows_up_across_sources(harbour, paper, model):
    model.scripts = [FACT, "It does not say.", BEES[2]]
    output = sidelight("chat", harbour, paper, stdin=f"{QUESTION}\nAnd why there?\nHow do bees dance?\n/quit\n").stdout
    assert f"“{BEES[2]}” ({paper}, page 3)" in output
    roles = [message["role"] for message in model.bodies[1]["messages"]]
    assert roles == ["system", "user", "assistant", "user"]
    assert FACT in model.bodies[1]["messages"][-1]["content"]


def test_asking_with_no_model_says_what_to_run(paper):
    assert "sidelight setup" in sidelight("ask", paper, "Why?", status=1).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["read"],
        ["read", "a.pdf", "--pages", "3-1"],
        ["ask", "a.pdf", " "],
        ["config", "get", "model.colour"],
        ["config", "set", "model.temperature", "hot"],
        ["config", "set", "model.url", "localhost:11434"],
    ],
)
def test_a_wrong_call_exits_with_2(arguments):
    assert sidelight(*arguments, status=2).stdout == ""


def test_config_keeps_comments_and_hides_keys():
    paths.settings_file().write_text("\ufeff# mine\r\n[model]\r\ntop_k = 3\r\n", "utf-8", newline="")
    sidelight("config", "set", "model.gpu_layers", "-1")
    sidelight("config", "set", "model.api_key", "secret")
    assert sidelight("config", "get", "model.top_k").stdout == "3\n"
    assert "secret" not in sidelight("config", "get").stdout
    assert "# mine" in paths.settings_file().read_text("utf-8")
    assert paths.settings_file().stat().st_mode & 0o077 == 0
    sidelight("config", "set", "model.top_k")
    assert settings.load().model.top_k == 40


@pytest.mark.parametrize(("content", "cause"), [("[model]\ntop_j = 3", "model.top_j"), ("[model", "line 1")])
def test_a_typo_in_the_settings_is_named_and_left_alone(paper, content, cause):
    paths.settings_file().write_text(content)
    assert cause in sidelight("summarize", paper, status=1).stderr
    assert paths.settings_file().read_text() == content
