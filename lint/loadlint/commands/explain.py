"""`lint explain`."""

from argparse import Namespace

from loadlint import api
from loadlint.commands import output
from loadlint.commands.parser import Parser
from loadlint.model import LoadlintError
from loadlint.report.style import Style
from loadlint.validation import suggest

EXAMPLES = """\
examples:
  lint explain
  lint explain shadowed-file
"""


def add_flags(parser: Parser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule's id")


def run(options: Namespace) -> int:
    rules = {rule.id: rule for rule in api.all_rules()}
    if options.rule is None:
        for rule in rules.values():
            start = f"{rule.id:<21} {rule.severity or 'off':<8}"
            output.write("\n".join(Style(columns=80).wrap(rule.summary, start, " " * 30)) + "\n")
    elif options.rule in rules:
        output.write(rules[options.rule].page())
    else:
        raise LoadlintError(f"unknown rule `{options.rule}`; {suggest(options.rule, rules)}")
    return 0
