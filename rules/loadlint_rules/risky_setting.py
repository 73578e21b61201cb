from collections.abc import Iterator

from loadlint.project.capabilities import Grant
from loadlint.project.project import Project, names
from loadlint.rule import Group, Problem
from loadlint.text.phrases import quote

SUMMARY = "A committed setting runs a download, allows every command or redirects the model"
SEVERITY = "warning"

NOUNS = {"mcp-server": "MCP server", "inline-command": "line"}
HELPS = {
    "download": "commit the script, or install a pinned release, and run that",
    "every-command": "allow only the commands that the work needs",
    "endpoint": "take it out, and let each person set the address in their own settings",
}
FOR_MANY = Group(
    "every shell command runs without asking in",
    "skill",
    ", while each is in use",
    HELPS["every-command"],
)


def check(project: Project) -> Iterator[Problem]:
    for grant in project.grants:
        if not (risk := grant.risk) or project.tree.keeps_out(grant.file.path):
            continue
        capability = grant.capability
        is_in_skill = risk == "every-command" and grant.holder.declared.is_page
        yield Problem(
            grant.file,
            grant.span,
            "; ".join(filter(None, [_message(grant), capability.caveat])),
            HELPS[risk],
            names(grant.holder.agents),
            matched=grant.text,
            max_severity="note" if capability.is_minor else "error",
            group=FOR_MANY if is_in_skill else Group.sharing(HELPS[risk]),
            hides_line=True,
            certain=True,
        )


def _message(grant: Grant) -> str:
    who, kind = grant.holder.agents[0].product, grant.capability.kind
    if grant.risk == "download":
        what = f"this {NOUNS.get(kind, kind)} makes {who} download code and run it"
        return f"{what}: {quote(grant.detail, 120)}"
    if grant.risk == "endpoint":
        return f"`{grant.label}` sends {who}'s prompts and keys to another server"
    return f"`{grant.text}` lets {who} run every shell command without asking"
