"""How a hook starts loadlint.

The team's files name no path of this machine. They try PATH, and then a launcher in the clone's git
folder, which is needed when the environment is not active or is a temporary one of uvx.
"""

import os
import shlex
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from loadlint.commands.init.origin import Origin, installed_requirement
from loadlint.commands.init.setup import Setup

LAUNCHER = """\
#!/bin/sh
# Written by `lint init`: how this clone's hooks start loadlint when it is not on PATH.
[ -f {package} ] && [ -x {python} ] && exec {python} -P -m loadlint "$@"
{fetch}{complain}
exit 1
"""
# uv may run git to fetch the copy, and that git must not see this commit's index.
FETCH = """\
(unset $(git rev-parse --local-env-vars); {uvx} --version) >/dev/null 2>&1 && exec {uvx} "$@"
"""


class Hook(NamedTuple):
    """The command that the commit hook runs."""

    origin: Origin | None
    only_new: bool
    flags: list[str]

    @property
    def id(self) -> str:
        return "loadlint-new" if self.only_new else "loadlint"

    @property
    def shell_line(self) -> str:
        """Return shell code that ends in the call, so that more arguments can follow."""
        find = 'command -v loadlint || command -v "$(git rev-parse --git-common-dir)/loadlint"'
        since = ["--since", "HEAD"] if self.only_new else []
        call = " ".join(['"$loadlint"', *since, *map(shlex.quote, self.flags)])
        return f"loadlint=$({find}) || {{ {self._complain}; exit 1; }}; {call}"

    @property
    def _complain(self) -> str:
        url = self.origin.url if self.origin and not self.origin.local_path else ""
        where = f" from {url}" if url == shlex.quote(url) else ""  # only what is safe in quotes
        return f'echo "loadlint is missing; install it{where} and run lint init" >&2'

    def add_launcher(self, setup: Setup) -> None:
        fetch = ""
        # An environment below a CACHEDIR.TAG is in a cache, which uvx or `pipx run` may clear.
        if any((folder / "CACHEDIR.TAG").exists() for folder in Path(sys.prefix).parents):
            uv, requirement = os.environ.get("UV") or shutil.which("uv"), installed_requirement()
            if uv and requirement:
                uvx = [uv, "tool", "run", "--quiet", "--from", requirement, "loadlint"]
                fetch = FETCH.format(uvx=shlex.join(uvx))
            else:
                setup.notes.append(
                    "This copy of loadlint is temporary; the hook needs it installed."
                )
        text = LAUNCHER.format(
            package=shlex.quote(Path(__file__).as_posix()),
            python=shlex.quote(Path(sys.executable).as_posix()),
            fetch=fetch,
            complain=self._complain,
        )
        if setup.git_folder.is_dir():
            setup.edit(setup.name(setup.git_folder / "loadlint"), lambda _: text, text, 0o755)
