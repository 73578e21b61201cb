"""The HTML page of `lint map`. `make test-page` also opens it in a browser."""

import json
import re
from html.parser import HTMLParser

from loadlint.report import page
from support import OVERRIDDEN, RULES, Repo, fill, lint
from trial import using


class Page(HTMLParser):
    def __init__(self, done):
        super().__init__()
        assert done.code == 0, done.err
        self.source, self.tags, self.text = done.out, [], ""
        self.feed(done.out)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def page_of(repo, files):
    return Page(repo.stage(files).lint("map", "--format", "html"))


def test_the_sections_add_up_to_what_the_other_commands_count(repo):
    guide = "# Shop\n\n## Small\n" + fill(3) + "## Größe\n### Inner\n" + fill(40, "B")
    skill = {".agents/skills/a/SKILL.md": "---\nname: a\ndescription: Does a.\n---\n"}
    shown = page_of(repo, {"AGENTS.md": guide} | skill | using("codex"))
    shares = [int(each["style"].removeprefix("flex:")) for tag, each in shown.tags if tag == "i"]
    (agent,) = json.loads(repo.lint("map", "--format", "json").out)["agents"]
    assert (len(shares), sum(shares)) == (4, agent["heaviest"]["tokens"])
    assert "The costliest section is “Größe” in AGENTS.md" in shown.text


def test_only_the_lost_lines_are_marked_with_their_reason(repo):
    shown = page_of(repo, {"AGENTS.md": fill(1200)} | using("codex"))
    (lost,) = re.findall(
        r'class="stretch gone"><aside><p>(.*?)</p></aside><ol start="(\d+)"', shown.source
    )
    (finding,) = repo.findings()
    assert lost == ("Codex loses this: a size limit cuts it off.", str(finding["line"]))


def test_repository_text_stays_text(repo):
    nasty = "\"'><img src=x onerror=a>{{ 6 * 7 }}\x1b\u202e"
    hook = json.dumps({"hooks": {nasty: [{"command": nasty}]}})
    files = {f"{nasty}/AGENTS.md": f"## {nasty}\n{fill(1200)}", ".claude/settings.json": hook}
    shown = page_of(repo, files | {"AGENTS.md": f"## {nasty}\n{RULES}"})
    assert not [each for tag, each in shown.tags if tag in ("img", "script") or "onerror" in each]
    assert "<img src=x onerror=a>{{ 6 * 7 }}\\x1b\\u202e" in shown.text
    assert not re.search("[\x1b\u202e]", shown.source)


def test_nothing_is_quoted_from_a_git_ignored_file(repo):
    repo.stage({"CLAUDE.md": RULES, ".gitignore": "*.local.*\n"})
    settings = '{"permissions": {"allow": ["Bash(hunter22)"]}}'
    repo.write(
        {
            "CLAUDE.local.md": "## hunter22\n[a](hunter22.md)\n",
            ".claude/settings.local.json": settings,
        }
    )
    shown = Page(repo.lint("map", "--format", "html"))
    assert "hunter22" not in shown.source
    assert "git ignores them: CLAUDE.local.md" in shown.text


def test_past_its_size_the_page_says_what_it_left_out(repo, monkeypatch):
    monkeypatch.setattr(page, "TEXT_BYTES", 1000)
    shown = page_of(repo, {"AGENTS.md": fill(100), "api/AGENTS.md": fill(3, "B")})
    assert re.search(r"size: the last \d+ lines.*size: the text of api/AGENTS.md", shown.text)


def test_several_repositories_share_one_page(tmp_path):
    Repo.create(tmp_path / "a").stage(OVERRIDDEN)
    Repo.create(tmp_path / "b").stage({"AGENTS.md": RULES})
    shown = Page(lint(tmp_path, "map", "--format", "html"))
    names = [each["id"] for _, each in shown.tags if "id" in each]
    assert "What the agents get in 2 repositories" in shown.text
    assert len(names) == len(set(names)) > 10
