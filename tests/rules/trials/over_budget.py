from trial import Trial

SKILL = "---\nname: deploy\ndescription: {}\n---\nRun the script.\n"
PATH = ".claude/skills/deploy/SKILL.md"
SHARED = ".agents/skills/{}/SKILL.md"
LINE = "- Prefer recorded responses to live calls in provider tests.\n"
TRIALS = [
    Trial(
        "add headings to AGENTS.md",
        {"AGENTS.md": f"## Calls\n\n{LINE * 50}\n## Providers\n\n{LINE * 50}"},
        and_run=["split", "--write"],
        moves=True,
    ),
    Trial(
        "shorten the skills' descriptions",
        {PATH: SKILL.format("Deploy the shop.")},
        files={
            ".loadlint.yaml": "agents: [claude]\nbudget: {start-up: 100}\n",
            PATH: SKILL.format("Deploy the shop. " * 50),
        },
    ),
    Trial(
        "keep fewer skills",
        {SHARED.format("b"): None},
        files={
            ".loadlint.yaml": "agents: [codex]\nbudget: {start-up: 12}\n",
            **{SHARED.format(n): SKILL.format("Deploy.").replace("deploy", n) for n in "ab"},
        },
    ),
]
