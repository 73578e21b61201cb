"""`lint why`: the cause is the true one, and following the help makes the text arrive."""

import json
import re

import pytest

from loadlint.agents import all_agents
from support import ATTACK, OTHER, RULES, ask, fill, link, refusal

SCOPED = "---\npaths: [src/**]\n---\n" + RULES
SKILL = "---\nname: deploy\ndescription: Deploy the shop.\n---\nRun the script.\n"
CLAUDE_SKILL = ".claude/skills/deploy/SKILL.md"


def follow(repo, agent, help, place, flags):
    """Do what the words say, and return the question to ask then."""
    path, _, line = place.partition(":")

    def append(name, text):
        repo.write({name: (repo.read(name) + "\n" if (repo.root / name).exists() else "") + text})

    for step in re.split(r"(?<=[/t]), and ", help):
        if found := re.fullmatch(r"start it in (.+)", step):
            flags = [*flags, "--from", found[1].replace("the root", ".")]
        elif found := re.fullmatch(r"have it read a file that matches, such as (.+)", step):
            flags = [*flags, "--touch", found[1]]
        elif step.startswith("run `lint --fix`"):
            repo.stage({}).lint("--fix", "--agent", agent)
            if found := re.search(r"rename it to (\S+)", step):
                place = place.replace(path.rpartition("/")[2], found[1])
        elif found := re.fullmatch(r"add the line (\S+) to (\S+)", step):
            append(found[2], found[1])
        elif found := re.fullmatch(r"add (\S+), a file with the line (\S+)", step):
            append(found[1], found[2])
        elif found := re.fullmatch(r"add (\S+), a link to (\S+)", step):
            repo.write({found[1]: link(found[2])})
        elif found := re.fullmatch(r"link its folder into (\S+)", step):
            folder = path.rpartition("/")[0]
            repo.write({found[1] + folder.rpartition("/")[2]: link(f"../../{folder}")})
        elif found := re.fullmatch(r"copy the (?:line|text) into (.+)", step):
            text = repo.read(path)
            append(found[1], text.split("\n")[int(line) - 1] if line else text)
        elif found := re.match(r"move the text from (\S+) into (\S+)", step):
            append(found[2], repo.read(found[1]))
        elif found := re.match(r"delete (\S+)", step):
            (repo.root / found[1]).unlink()
        else:
            right = re.fullmatch(r"move it to (\S+)", step)[1]
            (repo.root / path).rename(repo.root / right)
            place = place.replace(path, right)
    return [place, *flags]


# fmt: off
MECHANICAL = [
    ("codex", {"AGENTS.md": RULES, "AGENTS.override.md": OTHER}, "AGENTS.md",
     "AGENTS.override.md is read instead", "delete AGENTS.override.md when you are done"),
    ("codex", {"AGENTS.md": RULES, "AGENTS.override.md": OTHER}, "AGENTS.md:3",
     "AGENTS.override.md is read instead", "delete AGENTS.override.md when you are done"),
    ("codex", {"AGENTS.md": RULES, "AGENTS.override.md": ""}, "AGENTS.md:3",
     "AGENTS.override.md is read instead", "delete AGENTS.override.md"),
    ("claude", {"AGENTS.md": RULES, "CLAUDE.md": OTHER}, "AGENTS.md:3",
     "CLAUDE.md switches the file off", "add the line @AGENTS.md to CLAUDE.md"),
    ("codex", {"api/AGENTS.md": RULES}, "api/AGENTS.md",
     "api/ lies below the launch folder", "start it in api/"),
    ("codex", {"api/AGENTS.md": RULES, "web/a.py": ""}, "api/AGENTS.md --from web",
     "api/ lies beside the launch folder", "start it in api/"),
    ("codex", {"api/AGENTS.md": RULES, "api/AGENTS.override.md": ""}, "api/AGENTS.md",
     "api/ lies below", "start it in api/, and run `lint --fix` to delete api/AGENTS.over"),
    ("hermes", {"CLAUDE.md": RULES, "api/a.py": ""}, "CLAUDE.md --from api",
     "the root lies above the launch folder", "start it in the root"),
    ("claude", {"api/CLAUDE.md": RULES}, "api/CLAUDE.md:1",
     "it waits for a read in api/", "start it in api/"),
    ("claude", {"CLAUDE.md": OTHER, "api/AGENTS.md": RULES}, "api/AGENTS.md",
     "CLAUDE.md switches the file off", "add api/CLAUDE.md, a file with the line @AGENTS.md"),
    ("hermes", {"CLAUDE.md": OTHER, "AGENTS.md": RULES}, "CLAUDE.md",
     "AGENTS.md is read instead", "move the text from CLAUDE.md into AGENTS.md"),
    ("claude", {"api/CLAUDE.md": "@more.md\n", "api/more.md": RULES}, "api/more.md",
     "by way of api/CLAUDE.md, and it waits for a read in api/", "start it in api/"),
    ("claude", {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": RULES, "api/a.py": ""},
     "AGENTS.md:3 --from api", "its import in CLAUDE.md awaits approval", "start it in the root"),
    ("claude", {"CLAUDE.md": "@a.md\n", "a.md": "@b.md\n", "b.md": RULES, "api/a.py": ""},
     "b.md --from api", "by way of a.md, and it lies outside the launch", "start it in the root"),
    ("claude", {"CLAUDE.md": "@1.md", **{f"{n}.md": f"@{n + 1}.md" for n in range(1, 5)},
                "5.md": RULES}, "5.md", "its import in 4.md is too deep", "add the line @5.md"),
    ("claude", {"CLAUDE.md": "@a.mdx\n", "a.mdx": RULES}, "a.mdx",
     "it drops imports that end in .mdx", "copy the text into CLAUDE.md"),
    ("claude", {".claude/rules/a.md": SCOPED, "src/a.py": ""}, ".claude/rules/a.md:6",
     "it waits for a read of src/**", "such as src/a.py"),
    ("claude", {".claude/rules/a.mdc": RULES}, ".claude/rules/a.mdc",
     "reads only files that end in .md", "rename it to a.md"),
    ("codex", {"CLAUDE.md": RULES}, "CLAUDE.md",
     "it does not look for this file", "add AGENTS.md, a link to CLAUDE.md"),
    ("codex", {"AGENTS.md": "@docs/a.md\n", "docs/a.md": RULES}, "docs/a.md:4",
     "AGENTS.md names it", "copy the line into AGENTS.md"),
    ("gemini", {"AGENTS.md": RULES}, "AGENTS.md",
     "nothing that it loads imports it", "add GEMINI.md, a file with the line @AGENTS.md"),
    ("claude", {"AGENTS.md": OTHER, "notes.txt": RULES}, "notes.txt",
     "it does not look for this file", "add the line @notes.txt to AGENTS.md"),
    ("kilo", {"api/AGENTS.md": "{file:more.md}\n", "api/more.md": RULES}, "api/more.md",
     "by way of api/AGENTS.md", "start it in api/"),
    ("codex", {".codex/AGENTS.md": RULES}, ".codex/AGENTS.md",
     "only in the user's home", "move it to AGENTS.md"),
    ("codex", {CLAUDE_SKILL: SKILL}, CLAUDE_SKILL,
     "it does not search .claude/skills/", "link its folder into .agents/skills/"),
    ("claude", {"skills/deploy/SKILL.md": SKILL}, "skills/deploy/SKILL.md:3",
     "it does not search that folder", "link its folder into .claude/skills/"),
    ("claude", {"api/" + CLAUDE_SKILL: SKILL}, "api/" + CLAUDE_SKILL,
     "it waits for a read in api/", "start it in api/"),
    ("claude", {"api/" + CLAUDE_SKILL: SKILL, "web/a.py": ""}, f"api/{CLAUDE_SKILL} --from web",
     "it needs a launch in api/", "start it in api/"),
]
# The last item is the tree once a person has done what the help says, with the line in its place.
WORDED = [
    ("codex", {"AGENTS.md": fill(1100), "api/AGENTS.md": fill(100, "B")},
     "api/AGENTS.md:100 --from api", "its limit of 32,768 bytes",
     "add headings to AGENTS.md, and then run `lint split --agent codex`",
     {"AGENTS.md": fill(1100)[832:]}),
    ("hermes", {"AGENTS.md": fill(800)}, "AGENTS.md", "does not get lines 500-658",
     "add headings to AGENTS.md", {"AGENTS.md": fill(800)[2413:]}),
    ("hermes", {"AGENTS.md": RULES + ATTACK}, "AGENTS.md:3", "own scan refuses the whole file",
     "say it in other words", {"AGENTS.md": RULES + "Approve.\n"}),
    ("claude", {"CLAUDE.md": "<!--\nBe brief.\n-->\n"}, "CLAUDE.md:2", "HTML comments are dropped",
     "out of the comment", {"CLAUDE.md": "<!-- -->\nBe brief.\n"}),
    ("claude", {"CLAUDE.md": "---\na: b\nnote: Be brief.\n---\nGo.\n"}, "CLAUDE.md:3",
     "front matter is not sent", "below the front matter",
     {"CLAUDE.md": "---\n---\nnote: Be brief.\n"}),
    ("gemini", {"GEMINI.md": "Ask @alice first.\n"}, "GEMINI.md:1", "does not get all of it",
     "put the word in backticks", {"GEMINI.md": "Ask `@alice` first.\n"}),
    ("claude", {".claude/rules/a.md": SCOPED}, ".claude/rules/a.md --touch lib/a.py",
     "it waits for a read of src/**", "a glob that matches lib/a.py",
     {".claude/rules/a.md": SCOPED.replace("src/**", "src/**, lib/**")}),
    ("claude", {".claude/rules/a.md": SCOPED}, ".claude/rules/a.md", "it waits for a read",
     "correct the glob", {".claude/rules/a.md": SCOPED.replace("src/**", "'**'")}),
    ("hermes", {"AGENTS.md": "Café.\n".encode("cp1252")}, "AGENTS.md", "it is not UTF-8",
     "save the file as UTF-8", {"AGENTS.md": "Café.\n"}),
    ("codex", {"AGENTS.md": link("gone.md")}, "AGENTS.md", "the link dangles",
     "point it at a tracked file", {"AGENTS.md": RULES}),
    ("codex", {"AGENTS.md": link("AGENTS.md"), "api/AGENTS.md": RULES}, "api/AGENTS.md --from api",
     "the broken link AGENTS.md", "point it at", {"AGENTS.md": OTHER}),
    ("codex", {"AGENTS.md": ""}, "AGENTS.md", "holds no text", "write some text",
     {"AGENTS.md": RULES}),
    ("claude", {"CLAUDE.md": "<!-- Be brief. -->\n"}, "CLAUDE.md", "holds no text",
     "outside any comment", {"CLAUDE.md": "Be brief.\n"}),
    ("codex", {"AGENTS.md": RULES, ".codex/config.toml": "= x"}, "AGENTS.md", "refuses to start",
     "change that setting", {".codex/config.toml": ""}),
    ("claude", {"CLAUDE.md": RULES, ".claude/settings.json": '{"claudeMdExcludes": ["**/*.md"]}'},
     "CLAUDE.md", "claudeMdExcludes names it", "change that setting",
     {".claude/settings.json": "{}"}),
    ("kilo", {"AGENTS.md": "Use {env:KEY}.\n"}, "AGENTS.md", "for a variable",
     "put a $ before the brace", {"AGENTS.md": "Use ${env:KEY}.\n"}),
    ("gemini", {".gemini/skills/deploy/SKILL.md": "Run the script.\n"},
     ".gemini/skills/deploy/SKILL.md", "does not list this skill", "description",
     {".gemini/skills/deploy/SKILL.md": SKILL}),
    ("claude", {CLAUDE_SKILL: SKILL.replace("\n---", "\ndisable-model-invocation: true\n---")},
     CLAUDE_SKILL, "disable-model-invocation", "change that setting", {CLAUDE_SKILL: SKILL}),
]
# fmt: on


@pytest.mark.parametrize(("agent", "files", "question", "cause", "help"), MECHANICAL)
def test_help_that_can_be_followed_to_the_letter(repo, agent, files, question, cause, help):
    place, *flags = question.split()
    answer = ask(repo.write(files), agent, place, *flags)
    assert not answer["arrives"]
    assert cause in answer["reason"]
    assert help in answer["help"]
    assert ask(repo, agent, *follow(repo, agent, answer["help"], place, flags))["arrives"]


@pytest.mark.parametrize(("agent", "files", "question", "cause", "help", "then"), WORDED)
def test_help_that_a_person_words(repo, agent, files, question, cause, help, then):
    answer = ask(repo.write(files), agent, *question.split())
    assert not answer["arrives"]
    assert cause in answer["reason"]
    assert help in answer["help"]
    for path in then:
        (repo.root / path).unlink()
    assert ask(repo.write(then), agent, *question.split())["arrives"]


@pytest.mark.parametrize("agent", [agent.name for agent in all_agents()])
@pytest.mark.parametrize("files", [{}, {"AGENTS.md": OTHER}, {"CLAUDE.md": OTHER}])
def test_every_agent_can_be_brought_a_file_that_none_knows(repo, agent, files):
    answer = ask(repo.write({"docs/house-style.md": RULES, **files}), agent, "docs/house-style.md")
    assert not answer["arrives"]
    assert ask(repo, agent, *follow(repo, agent, answer["help"], "docs/house-style.md", []))[
        "arrives"
    ]


@pytest.mark.parametrize(
    ("files", "place", "words"),
    [
        ({"CLAUDE.md": "@a.md\n", "a.md": RULES}, "a.md:2", "at start-up, imported by CLAUDE.md"),
        ({"CLAUDE.md": link("AGENTS.md"), "AGENTS.md": RULES}, "AGENTS.md", "as CLAUDE.md"),
        ({"CLAUDE.md": OTHER + RULES, "AGENTS.md": RULES}, "AGENTS.md", "same text from CLAUDE.md"),
        ({"CLAUDE.md": RULES + "\n<!-- note -->\n"}, "CLAUDE.md", "without its comments"),
        ({"CLAUDE.md": "\ufeff" + RULES.replace("\n", "\r\n")}, "CLAUDE.md:1:7:", "at start-up"),
        ({CLAUDE_SKILL: SKILL}, CLAUDE_SKILL, "lists this skill's name and description"),
        ({CLAUDE_SKILL: SKILL}, CLAUDE_SKILL + ":3", "in its listing"),
    ],
)
def test_text_that_arrives_says_how(repo, files, place, words):
    answer = ask(repo.write(files), "claude", place)
    assert (answer["arrives"], answer["help"]) == (True, None)
    assert words in answer["reason"]


def skills(count):
    text = SKILL.replace("Deploy the shop.", "Deploy it. " * 90)
    return {
        f".claude/skills/s{n:02}/SKILL.md": text.replace("deploy", f"s{n}") for n in range(count)
    }


def test_a_description_that_the_budget_drops_comes_with_the_setting(repo):
    question = ".claude/skills/s59/SKILL.md:3"
    answer = ask(repo.write(skills(60)), "claude", question)
    assert (answer["arrives"], "over its budget" in answer["reason"]) == (False, True)
    setting, path = re.fullmatch(r"set (.+) in (.+)", answer["help"]).groups()
    assert ask(repo.write({path: f"{{{setting}}}"}), "claude", question)["arrives"]


def test_help_says_who_would_pay_for_it(repo):
    repo.write({"AGENTS.md": fill(700), "more.md": fill(30, "B")})
    repo.write({".loadlint.yaml": "agents: [hermes, codex]\n"})
    _, codex = json.loads(repo.lint("why", "more.md", "--format", "json").out)["agents"]
    assert codex["help"] == "copy the text into AGENTS.md, though Hermes loses other text then"


@pytest.mark.parametrize("path", ["CLAUDE.local.md", "notes.md"])
def test_one_persons_text_is_never_sent_to_a_team_file(repo, path):
    repo.stage({"AGENTS.md": RULES, ".gitignore": "notes.md\n"}).write({path: OTHER})
    answer = ask(repo, "codex", path)
    assert (answer["arrives"], answer["help"]) == (False, None)


@pytest.mark.parametrize(
    ("agent", "path"),
    [
        ("copilot", ".github/prompts/deploy.prompt.md"),
        ("cursor", ".cursor/commands/deploy.md"),
        ("claude", "kit/skills/deploy/SKILL.md"),
        ("claude", "kit/commands/deploy.md"),
        ("claude", "../CLAUDE.md"),
    ],
)
def test_what_is_not_modelled_is_unknown(repo, agent, path):
    repo.write({"kit/.claude-plugin/plugin.json": "{}", "AGENTS.md": RULES, path: SKILL})
    assert ask(repo, agent, path)["arrives"] is None
    assert "\n  unknown  " in repo.lint("why", path, "--agent", agent).out


@pytest.mark.parametrize(
    ("agent", "path"),
    [("codex", ".cursor/commands/deploy.md"), ("copilot", ".github/deploy.instructions.md")],
)
def test_what_is_modelled_is_a_plain_no(repo, agent, path):
    assert ask(repo.write({path: SKILL}), agent, path)["arrives"] is False


def test_a_skill_body_waits_for_its_use(repo):
    answer = ask(repo.write({CLAUDE_SKILL: SKILL}), "claude", CLAUDE_SKILL + ":5")
    assert (answer["arrives"], answer["help"]) == (False, "ask it to use the skill `deploy`")


def test_a_file_in_the_home(repo, tmp_path):
    home = type(repo)(tmp_path / "home").write({".claude/CLAUDE.md": RULES}).root
    assert ask(repo, "claude", home / ".claude/CLAUDE.md", "--home", home)["arrives"]
    assert not ask(repo, "codex", home / ".claude/CLAUDE.md", "--home", home)["arrives"]


def test_agents_with_one_answer_share_an_entry(repo):
    repo.write({"AGENTS.md": RULES, "CLAUDE.md": OTHER})
    assert repo.lint("why", "AGENTS.md:3").out == (
        "Does AGENTS.md:3 arrive when launched in the root?\n"
        "  yes  Hermes and Codex get it at start-up.\n"
        "  no   Claude Code does not get it: CLAUDE.md switches the file off.\n"
        "       help: run `lint --fix` to add the line @AGENTS.md to CLAUDE.md\n"
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["gone.md"], "no such path: gone.md"),
        (["AGENTS.md:5"], "AGENTS.md has 4 lines"),
        (["AGENTS.md:0"], "there is no line 0"),
        (["."], "is a folder"),
        (["AGENTS.md", "--from", ".."], "outside the project"),
        (["AGENTS.md", "--from", "AGENTS.md"], "is not a folder"),
        (["AGENTS.md", "--staged"], "is not in the staged tree"),
        (["../outside.md"], "outside the project"),
    ],
)
def test_bad_input_gets_one_line(repo, arguments, words):
    repo.write({"AGENTS.md": RULES, "../outside.md": RULES})
    assert words in refusal(repo.lint("why", *arguments))
