"""Tell whether shell code runs a check, or only mentions loadlint.

Unclear code counts as a mention: a second check is cheap, and a missing one lets faults through.
"""

import re

TEXT = re.compile(
    r"""
    <<-?[ ]*["'\\]?(?P<end>\w+).*?^\s*(?P=end)$  # a here-document
    | (?<!\S)\#[^\n]* | \\.
    | (?P<shell>\b(?:ba)?sh[ ]+-\w*c[ ]+)? (?P<quoted>'[^']*' | "(?:\\.|[^"\\])*")
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
CALL = re.compile(
    r"""
    (?:^|[;&|]) [ \t]*
    (?: (?:if|then|else|!|\{|exec|env|\w+=\S*) [ ]+ )*
    (?: (?:uvx|(?:uv|pipx|poetry|pdm|pipenv)[ ]run) (?:[ ]+--from[ ]\S+|[ ]+--\S+)* [ ]+ )?
    (?: \S*python[\d.]*[ ]+-m[ ]+ )?
    (?:[^\s=;&|]*/|\$)? loadlint
    (?: [ \t\r]*(?:$|[;&|>]) | [ ]+(?:check\b|\.|\$@|--(?!version|help)) )
    """,
    re.VERBOSE | re.MULTILINE,
)


def runs_loadlint(code: object) -> bool:
    return isinstance(code, str) and bool(CALL.search(TEXT.sub(_code_in, code)))


def _code_in(text: re.Match[str]) -> str:
    inside = (text["quoted"] or "")[1:-1]
    if text["shell"]:
        return f"; {TEXT.sub(_code_in, inside)};"
    if not text["quoted"]:
        return " "
    return inside if re.fullmatch(r"[\w$@{}./-]+", inside) else "text"
