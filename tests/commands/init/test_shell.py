"""Shell code that runs loadlint, and code that only mentions it."""

import pytest

from loadlint.commands.init.shell import runs_loadlint


@pytest.mark.parametrize(
    "code",
    [
        "loadlint",
        "npm test\r\nloadlint\r\n",
        "# don't skip this\n  exec .venv/bin/loadlint check # it's quick",
        'NO_COLOR=1 "$VENV/bin/loadlint" "$@"',
        "if ! uv run --frozen loadlint --since HEAD; then exit 1; fi",
        "uvx --from git+https://example.invalid/l.git loadlint",
        "python3 -m loadlint || exit 1",
        "bash -ec 'cd . && loadlint'",
    ],
)
def test_call(code):
    assert runs_loadlint(code)


@pytest.mark.parametrize(
    "code",
    [
        "# loadlint",
        "true # later; loadlint",
        "echo run loadlint",
        'echo "then run:\nloadlint\n"',
        "cat <<'END'\nloadlint\nEND\n",
        "yamllint .loadlint.yaml",
        "pip install \\\n  loadlint",
        "command -v loadlint >/dev/null",
        "SKIP=loadlint pre-commit run",
        "TOOL=.venv/bin/loadlint",
        "loadlint=1",
        "loadlint --version",
        "loadlint map > map.txt",
        "./not-loadlint",
        "sh -c 'echo loadlint'",
    ],
)
def test_mention(code):
    assert not runs_loadlint(code)
