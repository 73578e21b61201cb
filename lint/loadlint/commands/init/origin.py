"""Find where this copy of loadlint came from, so that a teammate can install the same."""

import json
import os
import re
from importlib import metadata
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from loadlint.errors import LoadlintError

ADDRESS = re.compile(r"([\w+.-]+://)?(?:([^/]*)@)?([^@?#]+)")


class Origin(NamedTuple):
    """A git address and revision from which loadlint can be installed."""

    url: str
    revision: str

    @property
    def local_path(self) -> str | None:
        if self.url.startswith("file://"):
            return unquote(urlsplit(self.url).path)
        return None if re.match(r"[^/]{2,}:", self.url) else self.url

    @property
    def action(self) -> str | None:
        found = re.search(r"\bgithub\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", self.url)
        return f"{found[1]}@{self.revision}" if found else None


def given_origin(url: str | None, revision: str | None) -> Origin | None:
    if not url and not revision:
        return None
    if not url or not revision:
        raise LoadlintError("--hook-url and --hook-rev go together")
    origin = _without_secrets(Origin(url, revision))
    # Neither message repeats the address, since a CI log would keep a token in it.
    if not origin:
        raise LoadlintError(
            "--hook-url has a `?`, `#` or `@` that may hide a token; give the plain git address"
        )
    if origin.local_path and not os.path.isdir(origin.local_path):
        raise LoadlintError("no such repository at --hook-url; give a git address or a folder")
    return origin._replace(url=os.path.abspath(url)) if origin.local_path == url else origin


def installed_origin() -> Origin | None:
    record = _install_record()
    if record.get("vcs_info", {}).get("vcs") != "git" or record.get("subdirectory"):
        return None
    url, commit = record["url"].removeprefix("git+"), record["vcs_info"]["commit_id"]
    origin = _without_secrets(Origin(url, commit))
    return None if origin and origin.local_path and not os.path.isdir(origin.local_path) else origin


def _without_secrets(origin: Origin) -> Origin | None:
    """Return an address that is safe to commit, or None where a token could remain."""
    if origin.local_path:
        return origin
    parts = ADDRESS.fullmatch(origin.url)
    if not parts:
        return None
    scheme, login, place = parts.groups("")
    # ssh needs its user name. Anywhere else the name may itself be the token.
    is_ssh = not scheme or "ssh" in scheme.lower()
    user = login.partition(":")[0] + "@" if login and is_ssh else ""
    return origin._replace(url=scheme + user + place)


def installed_requirement() -> str | None:
    """Return a requirement for this copy. Never the bare name, which anyone could take on PyPI."""
    if origin := installed_origin():
        return f"git+{origin.url}@{origin.revision}"
    record = _install_record()
    return None if "vcs_info" in record else record.get("url")


def _install_record() -> dict[str, Any]:
    """Return pip's or uv's record of where the package came from."""
    installed = next(iter(metadata.distributions(name="loadlint")), None)
    return dict(json.loads((installed and installed.read_text("direct_url.json")) or "{}"))
