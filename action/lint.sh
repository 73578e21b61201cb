#!/usr/bin/env bash
# Lint the checked-out commit. The exit code is kept for the last step, so that the upload runs.
set -euo pipefail

flags=(--rev HEAD)
[[ -z $INPUT_CONFIG ]] || flags+=("--config=$INPUT_CONFIG")
[[ -z $INPUT_FAIL_ON ]] || flags+=("--fail-on=$INPUT_FAIL_ON")
set -f
for agent in ${INPUT_AGENTS//,/ }; do
  flags+=("--agent=$agent")
done
if [[ -n $BASE ]]; then
  flags+=("--since=$BASE")
  [[ $IS_PROPOSAL != true || $INPUT_GUARD_CONFIG == false ]] || flags+=(--guard-config)
fi
path=${INPUT_PATH:-.}
[[ $path != -* ]] || path=./$path

status=0
"$LOADLINT" check "$path" "${flags[@]}" --format github || status=$?
if ((status <= 1)); then
  sarif=$(mktemp -d "$RUNNER_TEMP/loadlint.XXXXXX")/loadlint.sarif
  status=0
  "$LOADLINT" check "$path" "${flags[@]}" --format sarif --output "$sarif" || status=$?
  ((status > 1)) || echo "sarif=$sarif" >>"$GITHUB_OUTPUT"
fi
echo "status=$status" >>"$GITHUB_OUTPUT"
