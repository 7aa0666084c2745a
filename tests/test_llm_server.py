"""`ChatServer` and the commands' `--llm`, against a server of the tests' own."""

import json
import pickle
import socket
import threading
import traceback

import pytest

from spacy_topicseg import ChatServer, TopicsegError, read, segment

from .language_models import Reader, completion, lines_of, reply, serving
from .test_command import EN, TALK, ZH, rows, run

KEY = "sk-0123456789abcdef"


def reading(*openings):
    return lambda prompt: completion(Reader(*openings)(prompt))


def test_a_request_follows_the_protocol_and_its_tokens_are_counted(english):
    with serving(lambda _: completion(reply(1, 9))) as (url, requests):
        server = ChatServer("tiny", url, options={"temperature": 0})
        assert [topic.title for topic in segment(english, llm=server)] == ["Title 1", "Title 9"]
        segment(english, llm=ChatServer("tiny", url, options={"response_format": None}))
    (path, _, body), (_, _, plain) = requests
    assert (path, body["model"], body["temperature"]) == ("/v1/chat/completions", "tiny", 0)
    assert (body["response_format"]["type"], set(plain)) == ("json_schema", {"model", "messages"})
    assert (server.tokens_read, server.tokens_written) == (5000, 20)


def test_only_the_named_key_is_sent_and_only_to_the_named_server(monkeypatch):
    with serving(reading()) as (url, requests), serving(reading()) as (other, strays):
        for name in "API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID":
            monkeypatch.setenv(f"OPENAI_{name}", "theirs")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Secret: theirs")
        for name in "OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY":
            monkeypatch.setenv(name, other)
        for name in "NO_PROXY", "no_proxy", "TOPICSEG_LLM_KEY":
            monkeypatch.delenv(name, raising=False)
        server = ChatServer("tiny", url)
        segment("Bees fly.", llm=server)
        monkeypatch.setenv("TOPICSEG_LLM_KEY", f"{KEY}\n")
        segment("Bees fly.", llm=server)
    assert [headers.get("authorization") for _, headers, _ in requests] == [None, f"Bearer {KEY}"]
    assert "theirs" not in str(requests)
    assert strays == []
    assert KEY not in repr(server) + str(pickle.dumps(server))


def test_a_redirect_is_not_followed():
    with serving(reading()) as (other, strays), serving(lambda _: (307, {}, ("Location", other))) as (url, _):
        with pytest.raises(TopicsegError, match="HTTP 307"):
            segment("Bees fly.", llm=ChatServer("tiny", url))
        assert strays == []


@pytest.mark.parametrize(
    ("answer", "cause", "tries"),
    [
        ((429, {"error": {"message": "Slow down"}}), r"rate limit \(HTTP 429\): Slow down", 2),
        ((404, "Not found"), "path is wrong: it usually ends in /v1", 1),
        ((400, {"error": {"message": "Unknown field response_format"}}), "try the option response_format=null", 1),
        ((500, "<p>Out of\nmemory"), "HTTP 500.*Out of memory", 2),
        ((401, {"error": {"message": f"Wrong key {KEY}"}}), r"TOPICSEG_LLM_KEY.*Wrong key \[key\]", 1),
        ((404, {"error": "no such model"}), "no such model", 1),
        ((200, "<html>Welcome"), "no chat completion", 1),
        ((200, {"choices": []}), "no chat completion", 1),
        (completion(reply(1), "length"), "cut off at the server's limit", 2),
        (completion(None), "no JSON list", 2),
        (completion(reply(1), read=256), "read only 256 tokens", 1),
    ],
)
def test_a_fault_of_the_server_is_an_error_that_names_the_document(monkeypatch, answer, cause, tries):
    monkeypatch.setenv("TOPICSEG_LLM_KEY", KEY)
    with (
        serving(lambda _: answer) as (url, requests),
        pytest.raises(TopicsegError, match=rf"en\.txt: .*{cause}") as got,
    ):
        segment(read(EN), llm=ChatServer("tiny", url))
    assert len(requests) == tries
    assert KEY not in "".join(traceback.format_exception(got.value))


def test_a_passing_rate_limit_does_no_harm():
    answers = iter([(429, {}), completion(reply(1))])
    with serving(lambda _: next(answers)) as (url, _):
        assert segment("Bees fly.", llm=ChatServer("tiny", url))[0].title == "Title 1"


def test_a_dead_server_and_a_silent_one_are_named():
    with (
        socket.socket() as unused,
        pytest.raises(TopicsegError, match=r"en\.txt: .*127\.0\.0\.1:\d+ cannot be reached"),
    ):
        unused.bind(("127.0.0.1", 0))
        segment(read(EN), llm=ChatServer("tiny", f"http://127.0.0.1:{unused.getsockname()[1]}/v1"))
    done = threading.Event()
    with serving(lambda _: done.wait(60) and (500, {})) as (url, _):
        with pytest.raises(TopicsegError, match=r"en\.txt: .*no reply within 0\.1 seconds"):
            segment(read(EN), llm=ChatServer("tiny", url, timeout=0.1))
        done.set()


@pytest.mark.parametrize("url", ["", None, "localhost:11434", "ftp://a", "http://me:secret@a/v1", "http://a:secret"])
def test_a_wrong_url_is_refused_without_being_shown(url):
    with pytest.raises(TopicsegError, match="URL must be like") as caught:
        ChatServer("tiny", url)
    assert "secret" not in str(caught.value)


def test_chapters_keep_their_limits_and_the_tokens_are_shown():
    with serving(reading("a")) as (url, requests):
        llm = "--llm", "tiny", "--llm-url", url, "--llm-option", "seed=1"
        short = run("chapters", TALK, *llm, "--format", "podcast", "--min-length", 30)
    assert f"tiny: {5000 * len(requests):,} tokens read, {20 * len(requests)} written" in short.stderr
    assert requests[0][2]["seed"] == 1
    with serving(reading()) as (url, _):
        long = run("chapters", TALK, "--llm", "tiny", "--llm-url", url, "--format", "podcast", "--max-length", 60)
    short, long = ([c["endTime"] - c["startTime"] for c in json.loads(r.stdout)["chapters"]] for r in (short, long))
    assert len(short) > 3
    assert min(short) >= 30
    assert max(long) <= 60


def test_an_edited_outline_gets_its_missing_titles(tmp_path):
    (tmp_path / "outline.txt").write_text("0:00 Mine\n2:07\n")
    with serving(lambda _: completion(reply(1, 2))) as (url, _):
        result = run("chapters", TALK, "--outline", tmp_path / "outline.txt", "--llm", "tiny", "--llm-url", url)
    assert result.stdout == "00:00 Mine\n02:07 Title 2\n"


@pytest.mark.parametrize("command", [["segment", "--json"], ["chunk", "--max-size", 9999]])
def test_a_command_names_the_document_that_fails_and_does_the_others(command):
    with serving(lambda prompt: completion("No." if "的" in prompt else reply(1))) as (url, requests):
        result = run(*command, EN, ZH, "missing.txt", TALK, "--llm", "tiny", "--llm-url", url)
    assert result.exit_code == 1
    assert list(dict.fromkeys(row["id"] for row in rows(result.stdout))) == [str(EN), str(TALK)]
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == [str(ZH), "missing.txt", "tiny"]
    assert len(requests) == 4  # nothing is paid for twice


def test_a_reply_stays_text_in_every_output(monkeypatch):
    monkeypatch.setenv("TOPICSEG_LLM_KEY", KEY)
    nasty = f"</script><b>\x1b[2J\n00:01 \ud800\u202e{KEY}"
    with serving(lambda p: completion(reply(1, *[9] * bool(lines_of(p)), title=nasty, summary=nasty))) as (url, _):
        llm = TALK, "--llm", "tiny", "--llm-url", url
        printed = [run(*command, *llm).stdout for command in (["segment"], ["chapters"], ["view"])]
    assert all("[2J" in each and not {"\x1b", "\u202e"} & set(each) and KEY not in each for each in printed)
    assert len(printed[1].splitlines()) == 2
    assert "<b>" not in printed[1] + printed[2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--llm", "tiny"], "no address is assumed"),
        (["--llm-mode", "digest"], "need --llm MODEL"),
        (["--llm", "tiny", "--llm-url", "URL", "--llm-context", 0], "at least 2048"),
        (["--llm", "tiny", "--llm-url", "URL", "--llm-option", "hot"], "NAME=VALUE"),
        (["--llm", "tiny", "--llm-url", "URL", "--llm-option", "timeout=soon"], "timeout must be"),
        (["--llm", "tiny", "--llm-url", "URL", "--model", "nowhere"], "nowhere"),
    ],
)
@pytest.mark.parametrize("command", ["segment", "chapters", "view"])
def test_with_wrong_options_nothing_is_sent(command, options, cause):
    with serving(reading()) as (url, requests):
        result = run(command, TALK, *(url if each == "URL" else each for each in options))
    assert (result.exit_code, requests) == (1, [])
    assert cause in result.stderr
