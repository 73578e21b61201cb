"""The first step: choose the commit to check and the one to compare it with, and fetch both."""

from collections.abc import Sequence

from loadlint.action.checkout import ALL_HISTORY, RECENT_HISTORY, Checkout, GitError
from loadlint.action.runner import annotate, set_output, variable
from loadlint.errors import LoadlintError

# Names the pull request for the next step, where the checkout does not hold it.
PROPOSAL = "refs/loadlint/proposal"
FETCH_ADVICE = "Let actions/checkout keep its credentials, or give it `fetch-depth: 0`."
MERGER = ("-c", "user.name=loadlint", "-c", "user.email=loadlint@example.invalid")


def run() -> None:
    checkout = Checkout(variable("INPUT_PATH") or ".")
    set_output("root", checkout.root)
    if checkout.commit_id(PROPOSAL):  # left by an earlier use
        checkout.git("update-ref", "-d", PROPOSAL)
    tip, target = checkout.head, variable("PULL_BASE") or variable("QUEUE_BASE")
    if target:
        set_output("is-proposal", "true")
    if (parents := checkout.parents(tip))[1:] == [variable("PULL_HEAD")]:
        target = parents[0]  # HEAD is GitHub's test merge. The event's base may be older.
    elif _lacks_the_proposal(checkout):
        tip = _fetch_proposal(checkout, target)
    if not checkout.keeps_path_inside(tip):
        raise LoadlintError("The input path is a link that leaves the checkout.")
    if tip == checkout.head and _takes_alerts():
        set_output("takes-alerts", "true")
    since = variable("INPUT_SINCE") or target
    if since == "none":
        return
    if base := _named_base(checkout, since, tip) if since else _base_of_push(checkout):
        set_output("commit", base)
    else:
        print("There is no base to compare with, so every finding counts.")


def _takes_alerts() -> bool:
    """Return False for pull_request_target, whose ref is the base, and a queue's temporary ref."""
    in_queue = variable("QUEUE_BASE") or "/gh-readonly-queue/" in variable("GITHUB_REF")
    return not in_queue and variable("GITHUB_EVENT_NAME") != "pull_request_target"


def _lacks_the_proposal(checkout: Checkout) -> bool:
    if variable("PULL_HEAD") in ("", checkout.head):
        return False
    on_target = variable("GITHUB_EVENT_NAME") == "pull_request_target"
    return on_target or checkout.head == variable("PULL_BASE")


def _fetch_proposal(checkout: Checkout, target: str) -> str:
    """Fetch the pull request and merge it in git's object store. None of it reaches the disk."""
    try:
        base, head = checkout.obtain(target), checkout.obtain(variable("PULL_HEAD"))
        checkout.fork_point(base, head)
    except GitError as error:
        message = f"The pull request could not be fetched; {error}. {FETCH_ADVICE}"
        raise LoadlintError(message) from error
    try:
        tree = checkout.git("merge-tree", "--write-tree", base, head)
    except GitError:
        annotate(
            "notice",
            "The pull request has a conflict, or git is older than 2.38, so its last commit is "
            "checked in place of a trial merge.",
        )
    else:
        head = checkout.git(*MERGER, "commit-tree", tree, "-p", base, "-p", head, "-m", "Trial")
    checkout.git("update-ref", PROPOSAL, head)
    return head


def _named_base(checkout: Checkout, since: str, tip: str) -> str:
    try:
        base = _obtain_by_any_name(checkout, since)
        checkout.fork_point(base, tip)
    except GitError as error:
        # Going on without it would let a pull request be judged by its own config.
        advice = "Check the input since." if variable("INPUT_SINCE") else FETCH_ADVICE
        message = f"The base, `{since}`, could not be fetched; {error}. {advice}"
        raise LoadlintError(message) from error
    return base


def _obtain_by_any_name(checkout: Checkout, since: str) -> str:
    try:
        return checkout.obtain(since)
    except GitError:
        # A name such as `HEAD~3`, or a short id, means something only once the history is here.
        if found := checkout.deepen_until(lambda: checkout.commit_id(since), [checkout.head]):
            return found
        raise


def _base_of_push(checkout: Checkout) -> str | None:
    """Return the commit before the push, or the branch's fork point from the default branch."""
    if not (before := variable("BEFORE_PUSH")):
        return None
    is_new_branch = not before.strip("0")
    previous = None if is_new_branch else _shared_with(checkout, before, ALL_HISTORY)
    if previous is None:
        return _fork_from_default_branch(checkout, ALL_HISTORY)
    # A rebase or a merge brings in the default branch's findings, which are not the push's own.
    fork = _fork_from_default_branch(checkout, RECENT_HISTORY)
    return fork if fork and checkout.ask("merge-base", previous, fork) != fork else previous


def _fork_from_default_branch(checkout: Checkout, history: Sequence[str]) -> str | None:
    default = variable("DEFAULT_BRANCH")
    pushed = variable("GITHUB_REF") or checkout.ask("symbolic-ref", "HEAD")
    if pushed == f"refs/heads/{default}":
        return None
    fork = _shared_with(checkout, f"origin/{default or 'HEAD'}", history)
    # Without both names, the default branch might be compared with itself.
    return fork if (pushed and default) or fork != checkout.head else None


def _shared_with(checkout: Checkout, revision: str, history: Sequence[str]) -> str | None:
    """Return the last commit that HEAD shares with a revision, if that can be fetched."""
    try:
        return checkout.fork_point(checkout.obtain(revision), checkout.head, history)
    except GitError as error:
        annotate("notice", f"`{revision}` could not be fetched to compare with; {error}.")
        return None
