"""Hermes Agent. The facts and their evidence are in docs/agents/hermes.md."""

from collections.abc import Iterator

from loadlint.agents.hermes import startup, visits
from loadlint.agents.hermes.settings import GLOBAL_NAMES, OPTIONS, settings_for
from loadlint.loading.agent import Agent, Evidence, Misplaced, Model, Settings
from loadlint.loading.capabilities.capability import code_in
from loadlint.loading.environment import Environment
from loadlint.loading.plan import Launch, Plan, PlanSegment


def load(environment: Environment, launch: Launch) -> Plan:
    settings = settings_for(environment)
    prompt = startup.Startup(environment, settings, launch.folder).build()
    visits.add(prompt, environment, settings, launch)
    segment = PlanSegment(prompt.deliveries, prompt.overflows)
    return Plan([segment], prompt.budget, settings.assumptions, render=prompt.render)


def _misplaced_at_home(environment: Environment) -> Iterator[str]:
    settings = settings_for(environment)
    if settings.home:
        yield f"{settings.home}/.hermes.md"
        if not settings.global_context:
            yield from (f"{settings.home}/{name}" for name in GLOBAL_NAMES)


AGENT = Agent(
    name="hermes",
    title="Hermes",
    evidence=Evidence("0.21.7+"),
    loader=Model(load, startup.FILES),
    main=startup.CHAIN[1],
    programs=["hermes"],
    settings=Settings(options=OPTIONS),
    misplaced=[
        Misplaced("/SOUL.md", "reads SOUL.md only from its home", "~/.hermes/SOUL.md", own=False)
    ],
    misplaced_at_home=_misplaced_at_home,
    assumed="note",
    capabilities=code_in(".hermes/plugins", ".py"),
)
