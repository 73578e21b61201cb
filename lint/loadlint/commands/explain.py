"""`lint explain`: print a rule's page, or list the rules."""

from argparse import Namespace

from loadlint.checker.registry import all_rules
from loadlint.commands import output
from loadlint.commands.parser import Parser
from loadlint.config.validation import suggest
from loadlint.errors import LoadlintError
from loadlint.report.style import Style

EXAMPLES = """\
examples:
  lint explain
  lint explain shadowed-file
"""


def add_flags(parser: Parser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule's id")


def run(options: Namespace) -> int:
    rules = {rule.id: rule for rule in all_rules()}
    if options.rule is None:
        for rule in rules.values():
            start = f"{rule.id:<21} {rule.severity or 'off':<8}"
            output.write("\n".join(Style(columns=80).wrap(rule.summary, start, " " * 30)) + "\n")
    elif options.rule in rules:
        output.write(rules[options.rule].page())
    else:
        raise LoadlintError(f"unknown rule `{options.rule}`; {suggest(options.rule, rules)}")
    return 0
