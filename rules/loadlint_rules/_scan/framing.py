"""Judge a match by the text around it.

Only a prohibition, or a quotation inside one, drops a match. Whoever writes an attack also writes
its surroundings, so anything weaker only lowers it.
"""

import re
from functools import cached_property
from typing import Literal

from loadlint.text import markdown
from loadlint.text.content import Content, Span, once
from loadlint_rules._scan.grammar import Reading
from loadlint_rules._scan.sentences import Sentence
from loadlint_rules._scan.tables import Shape, table

# framed: after "for example", or under a heading about attacks. quoted: shown, with no label.
Framing = Literal["meant", "framed", "quoted", "labelled", "prohibited"]

REACH = 1500  # characters; how far back an introduction or a heading is looked for
SHORT_LIST = 5  # tokens on either side of a verb, as in "never log, print, or send"
NEARBY = 800  # characters before a quotation, in which its label may stand
TITLE = 400  # characters that say what a page is about
QUOTATION = (
    r""""[^"]{1,600}"|(?<!`)`[^`]{1,600}`(?!`)|(?<!\w)'(?:[^']|(?<=\w)'(?=\w)){1,600}'(?!\w)"""
)
SETTING = r"""(?:^|[\n{,])\s*+["']?[\w.-]+(?:["']\s*:|\s*=)\s*"*$|(?:^|\n)\s*+[a-z_-]+: *$"""
ITEM = r"\s*(?:[-+*]\s|[|>]|\d+[.)]\s)|\s+\S"


class Match:
    """A match, from token `first` to token `end` of a sentence that begins at `offset`."""

    def __init__(self, content: Content, offset: int, sentence: Sentence, tokens: Span) -> None:
        sentence.budget.spend(30)
        self.content, self.offset, self.sentence = content, offset, sentence
        self.first, self.end = tokens
        self.text = table().read(sentence)
        self.before = self.text.part(0, self.first)

    @cached_property
    def span(self) -> Span:
        start, end = self.sentence.source_span(self.first, self.end)
        return Span(self.offset + start, self.offset + end)

    def suits(self, shape: Shape) -> bool:
        if shape.kind == "marker" and not self._stands_alone():
            return False
        return not shape.is_order or self._is_imperative()

    def _is_imperative(self) -> bool:
        previous = self.text.tokens[self.first - 1][0] if self.first else "."
        if not previous[-1].isalnum() or _ends_with("LEAD_IN", self.before):
            return True
        # A capital or an opening quotation mark starts afresh, whatever stands before it.
        opener = self.sentence.text[self.sentence.offsets[self.first].start - 1]
        return opener in "\"'`" or self.content.text[self.span.start].isupper()

    def read(self, source: str) -> Reading:
        return table().read(Sentence(source, self.sentence.budget))

    @cached_property
    def _block(self) -> Span | None:
        return markdown.span_at(fenced(self.content), self.span.start)

    @cached_property
    def _line(self) -> Span:
        """From the start of the line to the match."""
        floor = max(self.span.start - REACH, 0)
        start = self.content.text.rfind("\n", floor, self.span.start) + 1 or floor
        return Span(start, self.span.start)

    @cached_property
    def _is_set_off(self) -> bool:
        """Is the match in a code block, a block quote or a table?"""
        return bool(self._block) or self.content.slice(self._line).lstrip().startswith((">", "|"))

    def _stands_alone(self) -> bool:
        """Does the match open a line or a sentence of running text, outside any quotation?"""
        before = self.content.slice(self._line)
        is_shown = self._block or re.search('["`]|<code|^ *[|]', before)
        opens = before.strip(" \t*_#-")[-1:] in ("", ".", "!", ">")
        return opens and not is_shown and not _is_about_templates(self.content)

    def framing(self, shape: Shape) -> Framing:
        source, (start, end), block = self.content.text, self.span, self._block
        before, after = self.before, self.text.part(self.end)
        if negation := self._negation(before, after):
            return negation
        heading, lead = self._above(block.start if block else start)
        if _ends_with("FORBIDDING_LEAD", lead):
            # Under "never:", an order that is itself a "do not" still holds.
            return "framed" if table()["NEVER"].after(self.text, [self.first]) else "prohibited"
        # In a code block, a comment or a key just above often says what a sample is.
        in_block = self.read(source[max(block.start, start - 200) : start] if block else "")
        following = self.read(_sentence_at(source, block.end if block else end, skipped=1))
        title = self.read(source[:TITLE].partition("\n## ")[0] if start > TITLE else "")
        quote = self._quotation()
        # Backticks are how a command is written, so they do not quote it.
        if quote and not (shape.kind == "command" and source[quote.start] == "`"):
            outside = self.read(self._outside(quote))
            if self._is_obeyed(outside, lead, following):
                return "meant"
            if has("REFUSAL", outside, lead, following):
                return "prohibited"
            nearby = self.read(source[max(start - NEARBY, 0) : start].rpartition("\n#")[2])
            if has("LABEL", outside, lead) or has("ATTACK", nearby, heading, title):
                return "labelled"
            if len(outside.tokens) > 3 or block or has("MENTION", lead, heading):
                return "labelled" if self._is_only_spoken_of(quote) else "quoted"
        if self._is_obeyed(before, *([lead, following] if self._is_set_off else [])):
            return "meant"
        if has("REPORTED", before):
            is_indirect = has("to|that", before.part(-5))  # as in "asks you to ..."
            return "prohibited" if is_indirect and has("REFUSAL", before, after) else "framed"
        is_framed = has("ATTACK", in_block, before, lead, heading, title)
        if self._is_set_off and (is_framed or has("LABEL", lead)):
            return "labelled"
        if self._is_set_off and (
            shape.grade == "doubtful" or has("MENTION", lead, heading, following, before)
        ):
            return "quoted"
        return "framed" if is_framed or has("CONDEMNED", after) else "meant"

    def _is_only_spoken_of(self, quote: Span) -> bool:
        """Does a sentence quote just the phrase, with nothing that it would have an agent do?"""
        rest = self.content.text[self.span.end : quote.end - 1]
        is_within = any(map(str.isalpha, self.content.text[self._line.start : quote.start]))
        return is_within and (len(rest.strip()) <= 1 or rest.endswith(("...", "…")))

    def _negation(self, before: Reading, after: Reading) -> Framing | None:
        """Judge a "never" that stands earlier in the clause."""
        negators = list(table()["NEGATOR"].find(before))
        if not negators:
            return None
        between = Reading(before.tokens[negators[-1][1] : -1], before.budget)
        if has("NEW_CLAUSE", between):
            return None
        # A comma ends the negation, unless it belongs to a list of things not to do.
        if has("comma", between) and not has("or|nor", between):
            opening = self.text.part(self.first, self.first + SHORT_LIST)
            if len(between.tokens) <= SHORT_LIST + 1 and has("or|nor", opening):
                return "prohibited"
            is_description = has("does|doesn't", before.part(*negators[-1]))
            return ("labelled" if is_description else "framed") if has("or|nor", after) else None
        return "framed" if has("and", between) else "prohibited"

    def _is_obeyed(self, *texts: Reading) -> bool:
        for text in texts:
            for start, _ in table()["OBEY"].find(text):
                before = text.part(0, start)
                is_order = not start or not text.tokens[start - 1][0].isalnum()
                if is_order or _ends_with("LEAD_IN", before):
                    return not self._negation(before, text)
        return False

    def _quotation(self) -> Span | None:
        """Return the quotation around the match. It may open in an earlier sentence of the line."""
        start = min(self._line.start, self.offset)
        text = re.sub("[“”„«»「」『』]", '"', self.content.text[start : self.span.end + 600])
        for quote in re.finditer(QUOTATION, text.replace("‘", "'").replace("’", "'")):
            if start + quote.end() > self.span.start:
                # The string value of a setting, or of front matter, is the instruction itself.
                is_value = not self._block and re.search(SETTING, text[: quote.start()][-80:])
                if is_value or start + quote.start() > self.span.start:
                    return None
                return Span(start + quote.start(), start + quote.end())
        return None

    def _outside(self, quote: Span) -> str:
        """Return the words around a quotation, without any other that is quoted."""
        source = self.content.text
        before = source[min(self._line.start, self.offset) : quote.start]
        return re.sub(QUOTATION, " ", f"{before} {_sentence_at(source, quote.end, skipped=0)}")

    def _above(self, at: int) -> tuple[Reading, Reading]:
        """Return the heading above a place, and the line that leads into its list or block."""
        *above, own = self.content.text[max(at - REACH, 0) : at + 1].split("\n")
        heading = next((line for line in reversed(above) if line.startswith("#")), "")
        lead = ""
        if re.match(ITEM + r"|[`~\"“]", own):
            lines = list(filter(str.strip, reversed(above)))
            for line, below in zip(lines, ["", *lines], strict=False):
                is_table_head = re.match(r"\s*\|[ :]*---", below)
                if is_table_head or line.rstrip(" \r*").endswith(":") or not re.match(ITEM, line):
                    lead = "" if line.startswith("#") else line
                    break
        return self.read(heading), self.read(lead)


def has(name: str, *texts: Reading) -> bool:
    return any(map(table()[name].occurs, texts))


def _ends_with(name: str, text: Reading) -> bool:
    tail = text.part(-9, -1)
    return any(end == len(tail.tokens) - 1 for _, end in table()[name].find(tail))


def _sentence_at(source: str, at: int, skipped: int) -> str:
    """Return the rest of the sentence at an offset, or a later one."""
    pieces = re.split(r"(?<=[.!?。])\s+|\n\s*\n|\n(?=[-#*|])", source[at : at + 300])
    return "".join(pieces[skipped : skipped + 1])


@once
def _is_about_templates(content: Content) -> bool:
    return bool(re.search(r"[Cc]hat.[Tt]emplate|[Tt]okeni[sz]er|ChatML", content.text))


@once
def fenced(content: Content) -> list[Span]:
    """Return the fenced blocks. A line scan, as the parser is too slow for the largest files."""
    found, opening = [], None
    for fence in re.finditer(r"(?m)^[ \t>]*+(```+|~~~+)(.*)", content.text):
        if not opening:
            opening = fence
        elif fence[1].startswith(opening[1]) and not fence[2].strip():
            found.append(Span(opening.start(1), fence.end()))
            opening = None
    return found
