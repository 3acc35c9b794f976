"""Light cleaning, for text of no known type: takes out sure markup, and never a paragraph.

Each pattern is strict, so that `x<y`, `2*3*4` and `snake_case` stay as they are.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from srl_plugin.documents.blocks import Nesting
from srl_plugin.documents.cleaned import Cleaned, Edit

# Unicode's paragraph separator stands where markup ended a block. No sentence crosses it.
BREAK = "\u2029"

LIST_TAGS = ("ul", "ol", "menu")
BLOCK_TAGS = frozenset(
    "address article aside blockquote body button caption center dd details div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li link main menu "
    "meta nav ol option p pre section select summary table tbody td textarea tfoot th thead title "
    "tr ul".split()
)
_INLINE_TAGS = frozenset(
    "a abbr b bdi bdo big br c cite code del dfn em font i iframe img input ins kbd label mark "
    "nobr noscript o:p path picture q s samp small source span strike strong sub sup svg time tt "
    "u var video wbr".split()
)
_ATTRIBUTE = (
    r"""[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)"""
    "|async|checked|controls|defer|disabled|hidden|itemscope|nowrap|required|selected|data-[\\w-]+"
)
_CODE = r"(?<![`\w])`(?P<code>[^`\s](?:[^`\n]{0,200}[^`\s])?)`(?!`)"
_CODE_SPAN = re.compile(_CODE, re.ASCII)
_TAG = re.compile(
    rf"{_CODE}|<(?P<closes>/?)(?P<name>[a-zA-Z][\w:]*)(?:\s+(?:{_ATTRIBUTE}))*\s*/?>", re.ASCII
)
# What opens something that is not for reading, and what closes it.
_UNSHOWN_EDGES = {"<script": "</script>", "<style": "</style>", "<!--": "-->"}
_UNSHOWN_OPENING = re.compile(r"(?<![a-z,] )(?<![`'\"“(])(?:<(?:script|style)\b|<!--)", re.I)
_UNSHOWN = re.compile(
    r"(?<!`)<(?P<name>script|style)\b[^<>]*>(?P<code>(?:(?!<(?P=name)).)*?)</(?P=name)>"
    r"|<!--(?:(?!<!--).)*?-->|<(?:!doctype|\?xml)[^<>]*>",
    re.IGNORECASE | re.DOTALL,
)
_SIGN_OF_CODE = re.compile(r"[{=]|\w\(|;\s*\Z|\A\s*\S*\s*\Z")
_BLANK_LINE = re.compile(r"\n\s*\n")
# Only words within a sentence, since tildes and <s> have other uses.
_STRUCK = re.compile(
    r"<(del|strike|(?<=\w <)s)>[^<>.!?。！？\n]{1,300}</\1>"
    r"|(?<=[A-Za-z,>] )~~(?!\s)[^~.!?\n]{1,300}(?<!\s)~~(?=[ ,.])"
)
_LIST_TAG = re.compile(rf"<(/?)(?:{'|'.join(LIST_TAGS)})\b[^<>]*>", re.IGNORECASE)
_ITEM_TAG = re.compile(r"<li\b[^<>]*>(?:\s|<(?!/)[^<>]*>)*\Z", re.IGNORECASE)
_CUE_STYLE = re.compile(r"\{\\[^{}\n]{1,60}\}|</v>|<(?:v [A-Z]|[vc]\.|\d\d:\d\d)[^<>\n]{0,60}>")
_ENTITY = re.compile(r"&(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|\w{2,32});")

# As in ">50% of patients", but not ">1. Open it".
GREATER_THAN = re.compile(r">(?!\d+[.)] )(?:[$€£¥]?\d| \d[\d.,]* ?%)")
_QUOTING = re.compile(r"^(?: {0,3}>(?![=:<.])(?: ?>)*)?", re.MULTILINE)
_TIME = r"(?:\d{1,2}:)?\d\d:\d\d[.,]\d{1,3}"
_SKIPPED_LINE = re.compile(
    rf"^(?:(?:\d+[ \t]*\r?\n)?{_TIME}(?: *--?> *|,){_TIME}.*"  # a cue's number and times
    r"|WEBVTT\b.*"
    r"| {0,3}(?:```|~~~)[`~]*[\w+-]*"  # a code fence
    r"|[ \t]*[-=*_|:][-=*_|: ]{1,300}[-=*_|]"  # a rule, or the line under a heading
    r")[ \t\r]*$",
    re.MULTILINE,
)
_HEADING = re.compile(r"^( {0,3}#{1,6}[ \t])(?!of\b).*?((?: #+)?\r?\n|\Z)", re.MULTILINE)
_TABLE_ROW = re.compile(r"^[ \t]*\|.*\|[ \t\r]*$", re.MULTILINE)

_EMPHASIS = (
    r"(?<![\w*\\/.])(?P<stars>\*{1,3}|~~)(?![\s*~.,/)])(?:[^*~]|\*(?!\*)|~(?!~)){0,1000}?"
    r"[^\s*~(/](?P=stars)(?!\w)"
)
_UNDERLINING = r"(?<![\w/.])(?P<lines>_{1,3})[^\s_][^_]{0,1000}?(?<!\s)(?P=lines)(?![\w(]|\.\w)"
_LINK = r"(?<![\w\]])(?P<opening>!?\[)[^\[\]]{0,300}(?P<target>\]\((?:[^\s()]|\([^\s()]*\))+\))"
# With ASCII's idea of a word, emphasis may touch Chinese characters.
_SPAN = re.compile(f"{_CODE}|{_EMPHASIS}|{_UNDERLINING}|{_LINK}", re.ASCII)
_PYTHON_NAMES = frozenset(
    [*dir(dict), *dir(int)]
    + [f"__{name}__" for name in "all call dict enter exit file future main name next".split()]
    + ["__pycache__", "__slots__", "__version__"]
)
# Emphasis in a link in emphasis.
_DEEPEST_SPAN = 3


def without_markup(text: Cleaned) -> Cleaned:
    if ">" in text.text:
        text = text.edited(_quoting_edits(text.text))
    text = text.replaced(_SKIPPED_LINE, BREAK)
    if "#" in text.text:
        text = text.edited(_heading_edits(text.text))
    if "|" in text.text:
        text = text.edited(_table_edits(text.text))
    return without_inline_markup(text)


def without_inline_markup(text: Cleaned) -> Cleaned:
    if "</" in text.text or "~~" in text.text:
        text = text.replaced(_STRUCK, " ")
    if "<" in text.text or "{" in text.text:
        text = text.replaced(_UNSHOWN, _for_unshown).replaced(_CUE_STYLE, "")
        text = text.replaced(_TAG, _for_tag)
    if any(mark in text.text for mark in ("*", "_", "~~", "](")):
        for _ in range(_DEEPEST_SPAN):
            text = text.edited(_span_edits(text.text))
    if "`" in text.text:
        text = text.edited(_backtick_edits(text.text))
    return text.replaced(_ENTITY, _for_entity) if "&" in text.text else text


def nesting_after(gap: str, before: Nesting) -> Nesting:
    """Where a sentence is among HTML lists, given the markup between it and the one before."""
    if "<" not in gap:
        return Nesting(before.depth)
    depth = before.depth + sum(-1 if closes else 1 for closes in _LIST_TAG.findall(gap))
    return Nesting(depth, bool(_ITEM_TAG.search(gap[-1000:])))


def still_open(line: str, closer: str | None) -> str | None:
    """What must yet come to close a script, a comment or bold type, once a line has been read.

    closer: the answer for the line before.
    """
    if closer == "**" and line.isspace():
        return None
    if closer is not None:
        _, found, line = line.lower().partition(closer)
        if not found:
            return closer
    openings = list(_UNSHOWN_OPENING.finditer(line))
    if openings:
        closer = _UNSHOWN_EDGES[openings[-1][0].lower()]
        if closer not in line[openings[-1].end() :].lower():
            return closer
    return "**" if line.count("**") % 2 else None


def _quoting_edits(text: str) -> Iterator[Edit]:
    """A change in the depth of quoting is a change of author."""
    depth = 0
    for marks in _QUOTING.finditer(text):
        start, end = marks.span()
        if depth == 0 and marks[0].count(">") == 1 and GREATER_THAN.match(text, end - 1):
            continue
        if marks[0].count(">") != depth and 0 < start < len(text):
            yield start - 1, start, BREAK + "\n"
        if marks[0]:
            yield start, end, " "
        depth = marks[0].count(">")


def _heading_edits(text: str) -> Iterator[Edit]:
    for heading in _HEADING.finditer(text):
        yield *heading.span(1), BREAK
        if heading[2]:
            yield *heading.span(2), BREAK + "\n"


def _table_edits(text: str) -> Iterator[Edit]:
    for row in _TABLE_ROW.finditer(text):
        yield from ((at, at + 1, BREAK) for at in range(*row.span()) if text[at] == "|")


def _for_unshown(match: re.Match[str]) -> str:
    """Prose may speak of an opening tag and later of a closing one, and what is between stays."""
    before = match.string[max(match.start() - 2, 0) : match.start()]
    after = match.string[match.end() : match.end() + 2]
    opens_in_prose = re.fullmatch(r"[\w,] |.?[`'\"“(]", before)
    has_paragraphs = _BLANK_LINE.search(match[0])
    if opens_in_prose and has_paragraphs:
        return match[0]
    if not match["name"] or before.endswith(">"):
        return " "
    code = match["code"]
    closes_in_prose = re.search(r"[a-z] \Z", code[-2:]) and re.match(r" ?[a-z.,]", after)
    is_doubtful = opens_in_prose or has_paragraphs or code.startswith(" ")
    is_mentioned = closes_in_prose or (is_doubtful and not _SIGN_OF_CODE.search(code))
    return match[0] if is_mentioned else " "


def _for_tag(tag: re.Match[str]) -> str:
    name = (tag["name"] or "").lower()
    before = tag.string[max(tag.start() - 2, 0) : tag.start()]
    after = tag.string[tag.end() : tag.end() + 2]
    if name == "br":
        return "" if after.startswith(("\n", "\r")) else "\n"
    if name in BLOCK_TAGS:
        is_mentioned = re.fullmatch("[a-z]  [a-z]", before + after) and not tag["closes"]
        return tag[0] if is_mentioned else BREAK
    # The second is a type's parameter, as in Pair<A>.
    if name not in _INLINE_TAGS or (before[-1:].isalnum() and re.fullmatch("<[A-Z]>", tag[0])):
        return tag[0]
    # No word may have white space inside.
    return " " if len(tag[0].split()) > 1 and before[-1:].strip() else ""


def _span_edits(text: str) -> Iterator[Edit]:
    for span in _SPAN.finditer(text):
        start, end = span.span()
        marks = span["stars"] or span["lines"]
        if marks and span[0] not in _PYTHON_NAMES:
            yield start, start + len(marks), ""
            yield end - len(marks), end, ""
        elif span["target"]:
            yield *span.span("opening"), ""
            yield *span.span("target"), ""


def _backtick_edits(text: str) -> Iterator[Edit]:
    for span in _CODE_SPAN.finditer(text):
        yield span.start(), span.start() + 1, ""
        yield span.end() - 1, span.end(), ""


def _for_entity(entity: re.Match[str]) -> str:
    is_known = entity[1].startswith("#") or f"{entity[1]};" in html5
    return html.unescape(entity[0]) if is_known else entity[0]
