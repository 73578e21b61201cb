"""`lint init`: write the config and add the commit hook."""

from loadlint.commands.init.command import EXAMPLES, add_flags, run

__all__ = ["EXAMPLES", "add_flags", "run"]
