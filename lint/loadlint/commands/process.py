"""Tune the process for one short run. The Python functions do none of this."""

import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from types import ModuleType, SimpleNamespace
from typing import NoReturn

from loadlint import cores


def run_and_exit(main: Callable[[Sequence[str]], int]) -> NoReturn:
    gc.set_threshold(200_000)  # nearly every object lives until the end
    _spare_pygit2_its_imports()
    # argparse would search for translations of its few words, and all of ours are English.
    _defer("gettext", gettext=str, ngettext=lambda one, many, count: one if count == 1 else many)
    cores.allow_forks()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.isatty():
            stream.reconfigure(errors="backslashreplace")
        elif isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would be cp1252 with CRLF
            stream.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
    status = main(sys.argv[1:])
    sys.stderr.flush()
    # Every command has flushed its output and ended its children. Taking the interpreter apart
    # object by object would only add to a hook's time.
    os._exit(status)


def _spare_pygit2_its_imports() -> None:
    """On import it sets up TLS, which fails on bad settings, and loads an archiver.

    That and one dataclass are much of its time, and a command needs none of them.
    """
    nowhere = SimpleNamespace(cafile=None, capath=os.path.dirname(__file__))
    os.environ.update(SSL_CERT_FILE=os.devnull, SSL_CERT_DIR=nowhere.capath)
    _defer("ssl", DefaultVerifyPaths=SimpleNamespace, get_default_verify_paths=lambda: nowhere)
    _defer("tarfile", TarFile=object)
    _defer("dataclasses", dataclass=_dataclass_but_for_merges)
    for name in ("bz2", "ipaddress", "lzma"):
        _defer(name)


def _dataclass_but_for_merges(*target: type, **options: bool) -> object:
    if target and (target[0].__module__, target[0].__name__) == ("pygit2.index", "MergeFileResult"):
        return target[0]
    return _load("dataclasses").dataclass(*target, **options)


class _StandIn(ModuleType):
    pass


def _load(name: str) -> ModuleType:
    if isinstance(sys.modules.get(name), _StandIn):
        del sys.modules[name]
    return import_module(name)


def _defer(name: str, **enough: object) -> None:
    """Let a few names stand in for a module, until anything else is asked of it."""
    stand_in = _StandIn(name)

    def load(attribute: str) -> object:
        if attribute == "__path__":  # every `from` import asks
            raise AttributeError(attribute)
        return getattr(_load(name), attribute)

    vars(stand_in).update(enough, __getattr__=load)
    sys.modules.setdefault(name, stand_in)
