"""Changes reach the disk all together or not at all."""

import errno
import os
import signal

import pytest

from loadlint.errors import LoadlintError
from loadlint.snapshot import writer
from loadlint.snapshot.node import Edit

FILES = {"a.md": "A\n", "b.md": "B\n", "c.md": "C\n", "skills/x/SKILL.md": "X\n"}
EDITS = [
    Edit("a.md", b"new\n"),
    Edit("moved.md", moved_from="b.md"),
    Edit("c.md"),
    Edit("new/deep/page.md", b"P\n"),
    Edit(".tool/skills/x", link="../../skills/x"),
]


def write(repo):
    writer.apply(str(repo.root), *writer.changes(str(repo.root), EDITS))


def test_missing_folders_and_links_to_folders_are_made(repo):
    write(repo.commit(FILES))
    assert repo.read("new/deep/page.md") == "P\n"
    assert repo.read(".tool/skills/x/SKILL.md") == "X\n"


def no_links(*_):
    raise OSError(errno.EPERM, "Not permitted")


def test_a_failed_write_undoes_the_others(repo, monkeypatch):
    names = sorted(repo.commit(FILES).root.iterdir())
    monkeypatch.setattr(os, "symlink", no_links)
    with pytest.raises(LoadlintError, match=r"cannot make the link \.tool/.*nothing was changed"):
        write(repo)
    assert repo.git("status", "--porcelain") == ""
    assert sorted(repo.root.iterdir()) == names


def test_what_cannot_be_undone_is_named(repo, monkeypatch):
    def fail_and_block_the_way_back(*_):
        repo.write({"b.md/other": ""})
        no_links()

    repo.commit(FILES)
    monkeypatch.setattr(os, "symlink", fail_and_block_the_way_back)
    with pytest.raises(LoadlintError, match=r"these stay changed: moved\.md$"):
        write(repo)


@pytest.mark.parametrize(
    ("on_disk", "new", "expected"),
    [
        ("a\r\nb\r\n", b"a\nx\ny\n", b"a\r\nx\r\ny\r\n"),
        ("a\r\nb\n", b"a\nx\n", b"a\r\nx\n"),
        ("a\r\nb\nc\r\n", b"b\nc\r\n", b"b\nc\r\n"),
    ],
)
def test_the_checkout_keeps_its_line_endings(repo, on_disk, new, expected):
    (change,) = writer.changes(str(repo.write({"a.md": on_disk}).root), [Edit("a.md", new)])
    assert change.new.data == expected


@pytest.fixture
def interruptible():
    """A shell makes its background jobs ignore interrupts."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("interruptible")
def test_an_interrupt_waits_until_all_is_written(tmp_path, monkeypatch):
    def replace_and_interrupt(*paths, replace=os.replace):
        replace(*paths)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(os, "replace", replace_and_interrupt)
    changes = writer.changes(str(tmp_path), [Edit(name, b"Text.\n") for name in "abc"])
    with pytest.raises(KeyboardInterrupt):
        writer.apply(str(tmp_path), *changes)
    assert [(tmp_path / name).read_text() for name in "abc"] == ["Text.\n"] * 3
