"""Read a skill for an agent that was not run, by the keys that its documentation asks for."""

from loadlint.loading.skills import faults
from loadlint.loading.skills.skill import Skill
from loadlint.text.content import Content, once
from loadlint.text.keys import Keys, entries, parse_keys
from loadlint.text.markdown import front_matter


@once
def keys_of(content: Content) -> Keys | None:
    """Return the front matter. No documentation says what broken YAML does, so it is forgiven."""
    if not (matter := front_matter(content)):
        return None
    text = matter.text.replace("\r\n", "\n")
    keys = parse_keys(text)
    return (
        Keys({k: " ".join(v.split()).strip("\"'") for k, v in entries(text)})
        if keys.error
        else keys
    )


def described(skill: Skill) -> Skill:
    """Return the skill with its description, or dropped for want of one."""
    content = skill.file.content
    if not (keys := keys_of(content)):
        return skill.dropped(faults.no_front_matter(content))
    description = keys.table.get("description")
    if not isinstance(description, str) or not description.strip():
        return skill.dropped(faults.not_text(content, keys, "description"))
    if keys.table.get("disable-model-invocation") is True:
        return skill.opted_out()
    return skill._replace(description=description.strip())
