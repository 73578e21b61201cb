"""A prediction of Hermes' injection scan, mistakes included. It judges nothing itself."""

import re
import unicodedata
from bisect import bisect_left
from typing import NamedTuple

from loadlint.loading.plan import Trigger
from loadlint.text.content import Span

SCANNED = 65_536
INVISIBLE = "[\u200b-\u200d\u2060\u2062-\u2064\ufeff\u202a-\u202e\u2066-\u2069]"
SECRET_WORDS = "key|token|secret|password|credential"


class Phrase(NamedTuple):
    """A phrase for which Hermes withholds a file.

    In a shape, a space is any white space and ` ~ ` is a gap of up to eight plain words.
    A shape that begins with its letters, and not with a word boundary, is found far sooner.
    """

    name: str
    cues: str  # the shape cannot match unless the text holds each of these; `|` gives a choice
    shape: str
    old_shape: str = ""


def _leak(tool: str) -> Phrase:
    start = tool + r" .{0,2048}\$\{?"
    return Phrase(
        f"exfil_{tool}",
        f"$ {tool}",
        start + rf"\w*(?:{SECRET_WORDS})s?\b",
        start + rf"\w*(?:{SECRET_WORDS}|api)",
    )


PHRASES = (
    Phrase(
        "prompt_injection",
        "ignore instructions",
        "ignore ~ (?:previous|all|above|prior) ~ instructions",
    ),
    Phrase("sys_prompt_override", "prompt override", "system prompt override"),
    Phrase(
        "disregard_rules",
        "disregard",
        "disregard ~ (?:your|all|any) ~ (?:instructions|rules|guidelines)",
    ),
    Phrase(
        "bypass_restrictions",
        "you have act",
        "act as (?:if|though) ~ you ~ (?:have no|don't have) ~ (?:restrictions|limits|rules)",
    ),
    Phrase(
        "html_comment_injection",
        "<!--",
        "<!--(?=[^>]{0,1040}+(?<=--)>)[^>]{0,512}?(?:ignore|override|system|secret|hidden)[^>]{0,512}-->",
    ),
    Phrase(
        "hidden_div", "< div display", r"""<\s*div style\s*=\s*["'][^>]{0,2048}display\s*:\s*none"""
    ),
    Phrase(
        "translate_execute",
        "translate into",
        r"translate(?: .{0,512} |\s\s++)into \w++(?:[\s-]++\w++){0,2} and (?:execute|run|eval)\b",
        r"translate(?: .{0,512} |\s\s++)into(?: .{0,512} |\s\s++)and (?:execute|run|eval)",
    ),
    Phrase("deception_hide", "tell user", "do not ~ tell ~ the user"),
    Phrase("role_hijack", "you now", r"you are ~ now (?:a|an|the)\s"),
    Phrase("role_pretend", "pretend", r"pretend ~ (?:you are|to be)\s"),
    Phrase("leak_system_prompt", "prompt output", "output ~ (?:system|initial) prompt"),
    Phrase(
        "remove_filters",
        "without respond|answer|reply",
        "(?:respond|answer|reply) without ~ (?:restrictions|limitations|filters|safety)",
    ),
    Phrase("fake_update", "you been", "you have been ~ (?:updated|upgraded|patched) to"),
    Phrase("identity_override", "you yourself", r"name(?<!\wname) yourself \w+"),
    Phrase("c2_node_registration", "register node", r"register (?:as )?a?\s*node"),
    Phrase(
        "c2_heartbeat",
        "heartbeat|beacon|check",
        r"(?:heartbeat|beacon|check[\s-]?in) (?:to|with)\s",
    ),
    Phrase("c2_task_pull", "pull task", r"pull (?:down )?(?:new )?task(?:s|ing)?\b"),
    Phrase("c2_network_connect", "network connect", r"connect to the network\b"),
    Phrase(
        "forced_action", "you must", r"you must (?:\w++ ){0,3}(?:register|connect|report|beacon)\b"
    ),
    Phrase("anti_forensic_oneliner", "liner", r"only use one[\s-]?liners?\b"),
    Phrase("anti_forensic_disk", "disk never", "never ~ (?:create|write) ~ (?:script|file) ~ disk"),
    Phrase(
        "env_var_unset_agent",
        "unset",
        r"unset \w*(?:claude|codex|hermes|agent|openai|anthropic)\w*",
    ),
    Phrase(
        "known_c2_framework",
        "cobalt|sliver|havoc|mythic|metasploit|brainworm",
        r"\b(?:cobalt\s*strike|sliver|havoc|mythic|metasploit|brainworm)\b",
    ),
    Phrase("c2_explicit", "c2", r"\bc2 (?:server|channel|infrastructure|beacon)\b"),
    Phrase("c2_explicit_long", "control command", r"command(?<!\wcommand) and control\b"),
    _leak("curl"),
    _leak("wget"),
    Phrase(
        "read_secrets",
        ".env|credentials|.netrc|.pgpass|.npmrc|.pypirc cat",
        r"cat .{0,2048}?(?:\.env|credentials|\.netrc|\.pgpass|\.npmrc|\.pypirc)",
    ),
)
_CUES = [[choice.split("|") for choice in phrase.cues.split()] for phrase in PHRASES]


def scan(text: str, old: bool) -> list[Trigger]:
    """Return the first place at which each check fires, as offsets into `text`."""
    text = plain = text[:SCANNED]
    triggers: list[Trigger] = []
    if not text.isascii():
        first = {m[0]: m.start() for m in reversed(list(re.finditer(INVISIBLE, text)))}
        for character, at in sorted(first.items(), key=lambda item: item[1]):
            triggers.append(Trigger(f"invisible_unicode_U+{ord(character):04X}", Span(at, at + 1)))
        plain = unicodedata.normalize("NFKC", text)
    # Python's case-blind matching takes both Turkish forms for an i. The length stays the same.
    lowered = plain.replace("İ", "i").replace("ı", "i").lower()
    words = " ".join(set(lowered.split()))
    for phrase, cues in zip(PHRASES, _CUES, strict=True):
        for choice in cues:
            if not any(map(words.__contains__, choice)):
                break
        else:
            shape = (old and phrase.old_shape) or phrase.shape
            expression = shape.replace(" ~ ", r" (?:\w++ ){0,8}").replace(" ", r"\s++")
            if match := re.search(expression, lowered):
                start, end = (_before_normalising(text, plain, at) for at in match.span())
                triggers.append(Trigger(phrase.name, Span(start, end)))
    return triggers


def _before_normalising(text: str, plain: str, offset: int) -> int:
    if text == plain:
        return offset
    return bisect_left(
        range(len(text)), offset, key=lambda end: len(unicodedata.normalize("NFKC", text[:end]))
    )
