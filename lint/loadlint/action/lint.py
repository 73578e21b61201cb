"""The second step: lint once. The exit code is kept for the last step, so that the upload runs."""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from loadlint.action.base import PROPOSAL
from loadlint.action.checkout import Checkout, GitError
from loadlint.action.runner import annotate, set_output, variable
from loadlint.errors import LoadlintError

LINT = (sys.executable, "-I", "-m", "loadlint")  # -I: import nothing from the checked tree


class Request(NamedTuple):
    """What the action was asked to check."""

    revision: str
    base: str | None
    guard: bool
    agents: list[str]
    config: str | None

    @property
    def common_flags(self) -> list[str]:
        config = [f"--config={self.config}"] if self.config else []
        return [f"--rev={self.revision}", *config, *(f"--agent={name}" for name in self.agents)]


def run() -> None:
    path = variable("INPUT_PATH") or "."
    checkout = Checkout(path)
    request = _read_request(checkout)
    scratch = Path(tempfile.mkdtemp(prefix="loadlint.", dir=variable("RUNNER_TEMP") or None))
    _trust(checkout, scratch / "gitconfig")
    if checkout.is_partial:
        _complete(checkout, request)
    sarif = scratch / "loadlint.sarif"
    flags = [*request.common_flags, "--format=github", f"--also=sarif={sarif}"]
    if request.base:
        flags.append(f"--since={request.base}")
    if request.guard:
        flags.append("--guard-config")
    if fail_on := variable("INPUT_FAIL_ON"):
        flags.append(f"--fail-on={fail_on}")
    command = [*LINT, "check", os.path.abspath(path), *flags]
    status = subprocess.run(command, cwd=checkout.root, check=False).returncode
    has_verdict = status in (0, 1) and sarif.exists()
    set_output("status", status if has_verdict else 2)
    if has_verdict:
        set_output("sarif", sarif)
        _compare(checkout, request, scratch / "comparison.md")


def _read_request(checkout: Checkout) -> Request:
    base, config = variable("BASE"), variable("INPUT_CONFIG")
    guard = variable("IS_PROPOSAL") == "true" and variable("INPUT_GUARD_CONFIG") != "false"
    return Request(
        revision=PROPOSAL if checkout.commit_id(PROPOSAL) else "HEAD",
        base=base or None,
        guard=guard and bool(base),
        agents=variable("INPUT_AGENTS").replace(",", " ").split(),
        config=os.path.abspath(config) if config else None,
    )


def _trust(checkout: Checkout, settings: Path) -> None:
    """Mark the checkout as safe for this step alone. In a container, another user owns it."""
    checkout.git("config", "--file", str(settings), "safe.directory", checkout.root.as_posix())
    os.environ["GIT_CONFIG_GLOBAL"] = str(settings)


def _complete(checkout: Checkout, request: Request) -> None:
    """Fetch the files that the check reads, and no others, into a partial or sparse clone."""
    try:
        revisions = [request.revision]
        if request.base:
            revisions.append(checkout.fork_point(request.base, request.revision) or request.base)
        for revision in revisions:
            checkout.fetch_trees(revision)
        fetched: set[str] = set()
        # Each round can reveal more: the target of a link, or the imports of a file.
        while absent := _absent_blobs(checkout, request, revisions):
            if absent <= fetched:
                raise GitError("origin did not send them")
            checkout.fetch_blobs(absent)
            fetched |= absent
    except GitError as error:
        raise LoadlintError(
            f"Files that this partial clone lacks could not be fetched; {error}. Let "
            "actions/checkout keep its credentials, or drop its `filter` and `sparse-checkout`."
        ) from error


def _absent_blobs(checkout: Checkout, request: Request, revisions: list[str]) -> set[str]:
    from loadlint.workspace import check_source, open_source, review_source

    agents, config = request.agents, request.config
    absent = set()
    for revision in revisions:
        with open_source(checkout.root, revision=revision) as source:
            # The config itself may not be fetched yet. The real run reports any lasting error.
            with suppress(LoadlintError):
                check_source(source, [], agents, config, since=request.base, guard=request.guard)
                if request.base:
                    review_source(source, request.base, agents, config)
            absent |= source.repository.absent
    return absent


def _compare(checkout: Checkout, request: Request, file: Path) -> None:
    """Put what the change does to each agent at the top of the summary, and keep it in a file."""
    if not request.base:
        return
    command = [*LINT, "compare", request.base, *request.common_flags, "--format=markdown"]
    done = subprocess.run(command, cwd=checkout.root, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        annotate("warning", "The summary has no comparison with the base; the log says why.")
        return
    comparison = done.stdout
    file.write_bytes(comparison)
    set_output("comparison", file)
    if comparison and (name := variable("GITHUB_STEP_SUMMARY")):
        summary = Path(name)
        summary.write_bytes(comparison + b"\n" + summary.read_bytes())
