"""The skills, commands and subagents that an agent lists to its model in one launch."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from loadlint.loading.environment import Environment, remembered
from loadlint.loading.files import Role, Search
from loadlint.loading.plan import Launch
from loadlint.loading.skills.folder import SkillFolder, size_of, skill_folder
from loadlint.loading.skills.skill import Excess, Skill, Skills, SkillSettings, top_of
from loadlint.text.paths import below, downwards, inside, join, parent, upwards
from loadlint.text.tokens import tokens_in


class _Top(NamedTuple):
    path: str
    kind: Role
    way: str = ""  # from the launch folder down to where a read met it


_Met = Sequence[tuple[SkillFolder, str]]  # each folder that a launch meets, with its `_Top.way`


class SkillList:
    """The skill listing of a launch. Launches that meet the same folders share one."""

    def __init__(
        self, declared: Skills, settings: SkillSettings | None, met: _Met, reads: Sequence[str]
    ) -> None:
        self._declared = declared
        self._met = met
        self._reads = reads
        self.settings = settings

    @property
    def most_tokens(self) -> int:
        """A cheap upper bound of `tokens`, for a launch without reads."""
        return tokens_in(sum(folder.size for folder, _ in self._met))

    @cached_property
    def tokens(self) -> int:
        return tokens_in(size_of(self._declared, self.skills))

    @property
    def skills(self) -> list[Skill]:
        """Every skill that the launch meets, listed or not, in the order of precedence."""
        return self._fitted[0]

    @property
    def excess(self) -> Excess | None:
        return self._fitted[1]

    @cached_property
    def _fitted(self) -> tuple[list[Skill], Excess | None]:
        skills = list(self._without_clashes())
        if not self.settings or not skills:
            return skills, None
        at_start = [
            at for at, each in enumerate(skills) if each.claims_name and each.when == "start-up"
        ]
        fitted, excess = self.settings.fit([skills[at] for at in at_start])
        for at, skill in zip(at_start, fitted, strict=True):
            skills[at] = skill
        return skills, excess

    def _without_clashes(self) -> Iterator[Skill]:
        taken: dict[Hashable, Skill] = {}
        for folder, way in self._met:
            for skill in folder.skills:
                is_subagent = skill.kind == "subagent"  # these have a list of their own
                real, name = ("file", is_subagent, skill.file.real), (is_subagent, skill.name)
                if not skill.claims_name:
                    yield skill
                elif first := taken.get(real):
                    yield skill.unlisted("duplicate", "another path leads to it", first.file)
                elif way and name in taken:
                    yield self._timed(skill._replace(name=f"{way}:{skill.name}"), way)
                elif self._declared.one_of_a_name and (first := taken.get(name)):
                    yield skill.unlisted("hidden", f"a {first.kind} has the same name", first.file)
                else:
                    taken[real] = taken[name] = skill
                    yield self._timed(skill, way)

    def _timed(self, skill: Skill, way: str) -> Skill:
        if not skill.listed or not (skill.wakes or way):
            return skill
        if skill.wakes and not any(map(skill.wakes, self._reads)):
            skill = skill.unlisted("waiting", "it waits for a read that its `paths` match")
        return skill._replace(when="on-read")


def skill_settings_for(
    environment: Environment, declared: Skills, folder: str
) -> SkillSettings | None:
    return declared.settings(environment, folder) if declared.settings else None


def skill_list(environment: Environment, declared: Skills, launch: Launch) -> SkillList:
    reads = [below(path, launch.folder) for path in launch.reads if inside(path, launch.folder)]
    tops = tuple(
        top
        for search in declared.searches
        for top in _tops(environment, declared, search, launch.folder, reads)
        if environment.look(top.path).kind == "folder"
    )
    settings = skill_settings_for(environment, declared, launch.folder) if tops else None
    files = tuple(path for path in reads if not path.endswith("/"))
    return _skill_list(environment, declared, settings, tops, files)


@remembered
def _skill_list(
    environment: Environment,
    declared: Skills,
    settings: SkillSettings | None,
    tops: tuple[_Top, ...],
    reads: tuple[str, ...],
) -> SkillList:
    met = [
        (skill_folder(environment, declared, top, kind, settings), way) for top, kind, way in tops
    ]
    return SkillList(declared, settings, met, reads)


def _tops(
    environment: Environment, declared: Skills, search: Search, launch: str, reads: Sequence[str]
) -> Iterator[_Top]:
    if search.where == "home":
        for file in search.files:
            for path in environment.home_path(top_of(file), search.moved_by):
                yield _Top(path, file.role)
        return
    ways = {launch: ""}
    if search.where == "chain":
        ways = dict.fromkeys(upwards(launch, declared.root(environment, launch)), "")
    elif search.where == "root":
        ways = {declared.root(environment, launch): ""}
    elif search.where == "read":
        ways = {join(launch, up): up for path in reads for up in downwards("", parent(path))[1:]}
    for folder, way in ways.items():
        yield from (_Top(join(folder, top_of(file)), file.role, way) for file in search.files)
