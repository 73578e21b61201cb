#!/usr/bin/env bash
# Install loadlint from the action's own checkout, so that the action's tag pins the version.
set -euo pipefail

# Python must import nothing from the checked repository: hence another folder, and -I.
cd "$(mktemp -d "$RUNNER_TEMP/loadlint.XXXXXX")"
"${PYTHON:-python3}" -I -m venv .
scripts=$PWD/bin
[[ -d $scripts ]] || scripts=$PWD/Scripts
"$scripts/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
echo "command=$scripts/loadlint" >>"$GITHUB_OUTPUT"
