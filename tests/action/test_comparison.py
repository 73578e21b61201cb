"""What a change does to each agent, in the step summary and in the pull request's comment."""

import re
import threading

import pytest
from markdown_it import MarkdownIt

from support import ATTACK, OTHER, RULES, fill
from tests.action.github_api import REPOSITORY, GitHub
from tests.action.job import Job, checkout, pull_request

CHANGE = {"api/AGENTS.md": OTHER}
MARKER = "<!-- loadlint loadlint -->\n"


@pytest.fixture
def github(monkeypatch):
    with GitHub() as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("GITHUB_REPOSITORY", REPOSITORY)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def comparison(copy):
    return copy.lint("compare", "HEAD~1", "--rev=HEAD", "--format=markdown").out


def test_summary_opens_with_the_comparison_and_no_comment_is_the_default(origin, github):
    copy, event = pull_request(origin, CHANGE)
    job = Job(copy, event)
    assert "api/AGENTS.md" in comparison(copy)
    assert job.summary.startswith(comparison(copy) + "\n## loadlint\n")
    assert github.calls == []


def test_nothing_is_said_when_nothing_changed(origin, github):
    job = Job(*pull_request(origin, {"app.py": "pass\n"}), comment="true")
    assert job.summary.startswith("## loadlint\n")
    assert (github.calls, "::warning" in job.log) == (["GET"], False)


def test_push_gets_the_comparison_but_no_comment(origin, github):
    before = origin.git("rev-parse", "HEAD")
    copy = checkout(origin.commit(CHANGE))
    assert Job(copy, {"before": before}, comment="true").summary.startswith(comparison(copy))
    assert github.calls == []


def test_sparse_checkout_and_pull_request_target_give_the_same_comparison(origin, github):
    copy, event = pull_request(origin, CHANGE, at="main", sparse="docs")
    Job(copy, event, comment="true", GITHUB_EVENT_NAME="pull_request_target")
    origin.git("merge", "-q", "--no-edit", "topic")
    assert [c["body"] for c in github.comments] == [f"{MARKER}\n{comparison(origin)}"]


def test_one_comment_is_kept_up_to_date(origin, github):
    copy, event = pull_request(origin, CHANGE | {"api/GEMINI.md": ATTACK})
    assert Job(copy, event, comment="true").code == 1
    Job(copy, event, comment="true")
    (comment,) = github.comments
    assert (github.writes, comment["body"]) == (["POST"], f"{MARKER}\n{comparison(copy)}")
    Job(copy, event, comment="true", since="HEAD")
    assert github.writes == ["POST", "PATCH"]
    assert "no longer changes" in comment["body"]


def test_own_comment_is_found_on_a_later_page_and_others_are_left_alone(origin, github):
    github.add(MARKER + "copied", {"login": "someone", "type": "User"})
    github.add(MARKER + "from a deleted account", None)
    github.add("<!-- loadlint web -->\nanother use")
    for number in range(220):
        github.add(f"remark {number}")
    own = github.add(MARKER + "stale")
    Job(*pull_request(origin, CHANGE), comment="true")
    assert github.calls == ["GET", "GET", "GET", "PATCH"]
    assert [c for c in github.comments if "api/AGENTS.md" in c["body"]] == [own]


def test_missing_permission_or_outage_only_warns(origin, github):
    copy, event = pull_request(origin, CHANGE)
    github.may_write = False
    refused = Job(copy, event, comment="true")
    assert re.search(r"::warning title=loadlint::.*403.*pull-requests: write", refused.log)
    github.is_down = True
    failed = Job(copy, event, comment="true")
    assert re.search(r"::warning title=loadlint::.*503", failed.log)
    assert (refused.code, failed.code, github.comments) == (0, 0, [])
    assert "the-token" not in refused.log + failed.log


def test_long_comparison_is_cut_to_fit(origin, github):
    files = {f"{'_' * 200}/{'_' * 200}/{n}/AGENTS.md": fill(n + 1, f"P{n}") for n in range(60)}
    copy, event = pull_request(origin, files)
    job = Job(copy, event, comment="true")
    (comment,) = github.comments
    assert 50_000 < len(comment["body"]) < 65_536
    assert comment["body"].endswith("`lint compare` shows it all.\n\n</details>\n")
    assert job.summary.startswith(comment["body"].removeprefix(MARKER + "\n"))


def test_repository_text_stays_text(origin, github):
    nasty = "@team #12 ![a](b) <img src=x> www.example.invalid `x` |"
    files = {f"{nasty}/AGENTS.md": f"# {nasty} https://example.invalid\n\n{RULES}"}
    Job(*pull_request(origin, files), comment="true")
    body = github.comments[0]["body"].removeprefix(MARKER)
    blocks = MarkdownIt("commonmark").enable("table").parse(body)
    inline = [token for block in blocks for token in block.children or ()]
    assert not {"link_open", "image", "html_inline"} & {token.type for token in inline}
    assert any("<img src=x>" in token.content for token in inline)
    # GitHub looks for mentions and issues after it has decoded the entities.
    prose = "".join(token.content for token in inline if token.type == "text")
    assert not re.search(r"@team|#12", prose)
