"""The text that an agent gets only when it asks for it, whichever agents are selected."""

from loadlint.agents import all_agents
from loadlint.project.project import Project, is_prose
from loadlint.project.prompt_files import requested_files
from loadlint.project.scripts import files_named_by, files_of_skill, is_script, skill_holders
from loadlint.snapshot.node import Node, by_real


def on_demand_files(project: Project) -> list[Node]:
    """Return skills with their pages, commands, subagents, split pages and rules on request."""
    inventory = project.inventory
    files = [holder.file for holder in project.holders_with_code if holder.declared.is_page]
    for skill in skill_holders(project):
        files += (file for file in files_of_skill(project, skill) if not is_script(file))
    # What a hook prints, as with `cat notes.md`, goes to the model.
    named = (file for grant in project.grants_with_code for file in files_named_by(project, grant))
    files += filter(is_prose, named)
    modelled = {each.file.real for agent in all_agents() for each in inventory.files(agent)}
    others = requested_files(project.environment)
    files += (f for f in others if f.real not in modelled and not inventory.skips(f.path))
    files = [file for file in files if file.real not in modelled]
    for outcome in project.outcomes.with_fate("waiting"):
        if outcome.delivery.when == "on-request":
            files.append(outcome.delivery.file)
    return by_real([*files, *project.split_pages])
