import sys

# `python -m` puts the shell's folder first on the path, and that is the checked repository.
if not sys.flags.safe_path:
    del sys.path[0]

from loadlint.commands import run

run()
