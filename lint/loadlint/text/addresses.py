"""Addresses in text: their hosts, and the credentials that must not be repeated."""

import re

HIDDEN = "***"
URL = r"(?<![\w+.-])[a-zA-Z][\w+.-]{0,20}://[^\s\"'`<>|]++"
HOST = r"[a-zA-Z][\w+.-]*://(?:[^/?#\\]*@)?(\[[\w:.]+\]|[\w.-]+(?![\w.${-]))"
SECRET_NAME = r"[\w-]{0,40}?(?i:key|token|secret|passw(?:or)?d|pwd|credentials?|auth|_proxy)"
# A value with a bracket or a backtick is code. A reviewer must see that, so it is not hidden.
VALUE = r"""(?:"[^"(`]*+"|'[^'(`]*+'|[^\s"'`;&|()]++(?![(`]))"""
BEFORE_A_SECRET = (
    rf"(?<![\w-])(?:[A-Z_][A-Z\d_]*+=|(?:-e|--env|export) +\w++=|{SECRET_NAME}=)",
    rf"(?<![\w-])--{SECRET_NAME} +(?!-)",
    rf"""["']{SECRET_NAME}\\?["'] *: *""",
    r"(?<![\w-])(?:-u|--user) *(?=[\"']?[\w.@-]+:)",
)
HEADER = (
    r"""((?<![\w-])(?:-H|--headers?)[ =]*(\\?["'])?[\w-]+: *)(?(2)[^"'(`]++|[^\s(`]++)(?![(`])"""
)


def host_of(url: str) -> str:
    """Return the host of an address, or "" if it has none or a variable stands for it."""
    found = re.match(HOST, url.strip())
    return found[1].lower().rstrip(".") if found else ""


def without_url_secrets(text: str) -> str:
    """Hide the user, the password, the query's values and any key in the path of each address."""
    return re.sub(URL, lambda url: _plain_url(url[0]), text) if "://" in text else text


def _plain_url(url: str) -> str:
    url = re.sub(r"(?<=://)[^/]*@", f"{HIDDEN}@", url, count=1)
    url = re.sub(r"([?&#;][\w.-]+=)(?!\$)[^&#;()]+", rf"\1{HIDDEN}", url)

    def plain_part(part: re.Match[str]) -> str:
        is_key = len(re.findall(r"\d[a-zA-Z]|[a-z][A-Z]", part[0])) > 3
        return HIDDEN if is_key else part[0]

    return re.sub(r"(?<=[^/]/)[\w=:-]{20,}+(?!\.)", plain_part, url)


def without_secrets(command: str) -> str:
    """Hide the values of variables and headers in a command, and the credentials in it."""

    def hidden(found: re.Match[str]) -> str:
        only_names_a_variable = re.fullmatch(r"""["']?(?:\$\w+|\$\{[\w:]+\})["']?""", found[2])
        return found[0] if only_names_a_variable else found[1] + HIDDEN

    command = re.sub(HEADER, rf"\1{HIDDEN}", without_url_secrets(command))
    command = re.sub(r"\b(Bearer|Basic) +[\w.=+/~-]{8,}", rf"\1 {HIDDEN}", command)
    return re.sub(f"({'|'.join(BEFORE_A_SECRET)})({VALUE})", hidden, command)
