"""Blobs as a checkout writes them, since that is what an agent reads."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from loadlint.snapshot.base import Entry
from loadlint.snapshot.listed import ListedSnapshot
from loadlint.text.content import Content
from loadlint.text.paths import parent


class CheckoutConfig(NamedTuple):
    """The git settings that change what a checkout writes. The defaults are those of Linux."""

    autocrlf: bool = False
    text_is_crlf: bool = False  # for files that an attribute calls text
    links: bool = True

    @classmethod
    def read(cls, setting: Callable[[str], str]) -> "CheckoutConfig":
        autocrlf, eol, links = (
            setting(f"core.{name}").lower() for name in ("autocrlf", "eol", "symlinks")
        )
        converts = autocrlf in ("true", "yes", "on", "1")
        prefers_crlf = eol == "crlf" or (eol != "lf" and os.name == "nt")
        text_is_crlf = converts or (prefers_crlf and autocrlf != "input")
        return cls(converts, text_is_crlf, links not in ("false", "no", "off", "0"))


class CheckoutSnapshot(ListedSnapshot):
    # The same for everyone unless it is set, so that the hook and CI agree.
    checkout_config = CheckoutConfig()

    @cached_property
    def _written(self) -> Callable[[str, Content], Content] | None:
        files = {
            parent(path): self.read(entry.key).text
            for path in self.files_named(".gitattributes")
            if (entry := self.eager[path]).kind == "file"
        }
        autocrlf, text_is_crlf, _ = self.checkout_config
        if not text_is_crlf and not any("eol=crlf" in text for text in files.values()):
            return None
        from loadlint.snapshot.git.attributes import LineEndings

        return LineEndings(files, autocrlf, text_is_crlf).written

    def entry(self, path: str) -> Entry | None:
        entry = super().entry(path)
        is_flattened = not self.checkout_config.links and entry and entry.kind == "link"
        return entry._replace(kind="file") if entry and is_flattened else entry

    def content(self, path: str, entry: Entry) -> Content:
        blob = self.read(entry.key)
        return self._written(path, blob) if self._written and not blob.unreadable else blob
