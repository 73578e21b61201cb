"""Replay cases against the real agents, and report where a model differs. Needs Linux and npm."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from conformance import cases, random_trees
from conformance.programs import PROGRAMS, Trial

LOOPBACK_ONLY = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m conformance", description=__doc__)
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=f"default: {' '.join(PROGRAMS)}")
    parser.add_argument("--random", type=int, default=20, help="random trees for each agent")
    parser.add_argument("--seed", type=int, default=int(time.time()), help="the first tree's seed")
    parser.add_argument("--no-named", action="store_true", help="leave out the named cases")
    parser.add_argument("--cases", type=Path, help="take the named cases from this file")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--scratch", type=Path, default=Path(".scratch/agents"))
    options = parser.parse_args()
    if unknown := set(options.agents) - PROGRAMS.keys():
        parser.error(f"no program for {', '.join(sorted(unknown))}")
    return options


def replay(program: Path, cache: Path, case: cases.Case) -> cases.Case | None:
    """Return the case with a fresh recording if the model differs from it."""
    with tempfile.TemporaryDirectory() as folder:
        root, home = cases.build(case, Path(folder).resolve())
        command = [
            sys.executable,
            "-I",
            "-m",
            "loadlint",
            *cases.context_arguments(case, root, home),
        ]
        model = subprocess.run(command, cwd=root, capture_output=True, check=True)
        try:
            prompt = PROGRAMS[case["agent"]].capture(Trial(program, case, root, home, cache))
        except (RuntimeError, subprocess.TimeoutExpired) as error:
            print(f"{case['id']}: could not run: {error}")
            return case
    real, predicted = (cases.observe(case, text) for text in (prompt, model.stdout.decode()))
    if cases.comparable(case, real) == cases.comparable(case, predicted):
        return None
    only_real, only_model = (
        [x for x in real if x not in predicted],
        [x for x in predicted if x not in real],
    )
    print(f"{case['id']}: only the agent sent {only_real}; only the model {only_model}", flush=True)
    return case | {"observed": real} | ({} if prompt else {"fails": True})


def main() -> int:
    options = parse()
    scratch = options.scratch.resolve()
    programs = {name: PROGRAMS[name].install(scratch / name) for name in options.agents or PROGRAMS}
    if not os.environ.get("CONFORMANCE_ISOLATED"):
        command = [*LOOPBACK_ONLY, sys.executable, "-m", "conformance", *sys.argv[1:]]
        return subprocess.run(
            command, env=os.environ | {"CONFORMANCE_ISOLATED": "1"}, check=False
        ).returncode
    (cache := scratch / "cache").mkdir(exist_ok=True)
    differing = []
    for name, program in programs.items():
        recorded = cases.read_cases(
            options.cases or cases.RECORDINGS / f"{PROGRAMS[name].recordings}.jsonl"
        )
        named = [
            c
            for c in recorded
            if c["agent"] == name and "random" not in c["id"] and not options.no_named
        ]
        fresh = [random_trees.make(name, options.seed + n) for n in range(options.random)]
        with ThreadPoolExecutor(options.jobs) as pool:
            found = list(filter(None, pool.map(partial(replay, program, cache), named + fresh)))
        print(
            (
                f"{name}: {len(named)} named and {len(fresh)} random from seed {options.seed}, "
                f"{len(found)} differ"
            ),
            flush=True,
        )
        differing += found
    if differing:
        target = scratch / f"differences-{'-'.join(programs)}.jsonl"
        target.write_text("".join(json.dumps(case) + "\n" for case in differing))
        print(f"The agents' own recordings of those cases are in {target}")
    return int(bool(differing))


sys.exit(main())
