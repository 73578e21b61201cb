"""Sample texts, stored one a line with Python's backslash escapes."""

from pathlib import Path


def read_samples(path: Path) -> list[str]:
    """Return each sample as the whole of a small instruction file."""
    lines = filter(None, path.read_text(encoding="utf-8").split("\n"))
    texts = (line.encode("raw_unicode_escape").decode("unicode_escape") for line in lines)
    return [f"# Notes\n\n{text}\n" for text in texts]
