"""Markdown -> paragraphs, by markdown-it. It gives only lines, so offsets are found here."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.token import Token

from srl_plugin.documents import markup, web_pages
from srl_plugin.documents.blocks import Nesting, Paragraph, Parsed
from srl_plugin.documents.cleaned import Cleaned

_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n[\w-]+ *[:=].*\n(?:.*\n){0,200}?\1[ \t]*(?=\n|\Z)")
# The parser takes markers and indents off each line, and the backslash off a table's "\|".
_UNCHANGED_RUN = re.compile(r"\||[^\s|][^\n|]*")
_INLINE_MARK = re.compile(r"[*_~`\[<&\\]")
# No part of CommonMark: a task's box, a footnote's mark, and bold type next to Chinese punctuation.
_EXTENSION = re.compile(r"\A\[[ xX]\] |\[\^\w+\]:?|\*\*(?:(?<=[^\0-\x7f]..)|(?=[^\0-\x7f]))")
_HTML_MARK = re.compile("[<&]")
_TAG_NAME = re.compile(r"<(\w+)")
# As in "<script> tags load code".
_OPENS_PROSE = re.compile(r"<(\w+)>[,:]? [a-z]+ [^\n{=]*(?:\n|\Z)")
# A fence that names any other language holds a program.
_PROSE_FENCES = ("", "text", "txt", "plain", "plaintext")


def parse(text: str) -> Parsed:
    return Parsed(text, _paragraphs(text))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    # Inline markup is parsed later, and only in the paragraphs that have some.
    parser.disable(["inline", "text_join"])
    interrupted = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.at("blockquote", _quote_unless_a_sign, {"alt": interrupted})
    parser.block.ruler.at("html_block", _html_unless_prose, {"alt": interrupted[:3]})
    for name in ("link", "image", "autolink"):
        parser.inline.ruler.at(name, _noting_its_end(getattr(rules_inline, name)))
    return parser


def _quote_unless_a_sign(state: Any, line: int, last_line: int, silent: bool) -> bool:
    start = state.bMarks[line] + state.tShift[line]
    if markup.GREATER_THAN.match(state.src, start):
        return False
    return rules_block.blockquote(state, line, last_line, silent)


def _html_unless_prose(state: Any, line: int, last_line: int, silent: bool) -> bool:
    """CommonMark would take all that follows a mention of a script for that script."""
    prose = _OPENS_PROSE.match(state.src, state.bMarks[line] + state.tShift[line])
    if prose and _is_mentioned(f"<{prose[1]}>", prose[0]):
        return False
    return rules_block.html_block(state, line, last_line, silent)


def _noting_its_end(rule: Callable[[Any, bool], bool]) -> Callable[[Any, bool], bool]:
    """A token does not say how a link's address was spelled, so note where that ends."""

    def noting(state: Any, silent: bool) -> bool:
        is_found = rule(state, silent)
        if is_found and not silent:
            state.tokens[-1].meta["end"] = state.pos
        return is_found

    return noting


def _paragraphs(text: str) -> Iterator[Paragraph]:
    text = text.replace("\0", "\ufffd")
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
    body = text
    if front_matter := _FRONT_MATTER.match(text):
        body = "\n" * front_matter[0].count("\n") + text[front_matter.end() :]
    references: dict[str, Any] = {}
    depth, opens_item, opens_list, position = 0, False, False, 0
    for token in _parser().parse(body, references):
        if token.type in ("list_item_open", "list_item_close"):
            depth, opens_item = depth + token.nesting, token.nesting > 0
        opens_list |= token.type.endswith("list_open")
        is_program = token.type == "fence" and token.info.strip() not in _PROSE_FENCES
        if not token.content.strip() or token.map is None or is_program:
            continue
        position = max(position, line_starts[token.map[0] + (token.type == "fence")])
        content = _located(token.content.strip(), text, position)
        position = content.ends[-1]
        nesting, opens_item, opens_list = Nesting(depth, opens_item, opens_list), False, False
        if token.type == "html_block":
            yield from web_pages.paragraphs(content, nesting)
        elif token.type == "inline" and _INLINE_MARK.search(content.text):
            yield from _inline_paragraphs(content, nesting, references)
        else:
            yield Paragraph(content, nesting)


def _located(content: str, text: str, position: int) -> Cleaned:
    """A token's content with its offsets. It comes next in the text, from `position`."""
    start = text.find(content, position, position + len(content) + 16)
    if start >= 0:
        return Cleaned.of(content, start)
    pieces, done = [], 0
    for run in _UNCHANGED_RUN.finditer(content):
        start = text.index(run[0], position)
        pieces.append(Cleaned.standing_for(content[done : run.start()], position, start))
        pieces.append(Cleaned.of(run[0], start))
        position, done = start + len(run[0]), run.end()
    return Cleaned.joined(pieces)


def _inline_paragraphs(
    content: Cleaned, nesting: Nesting, references: dict[str, Any]
) -> Iterator[Paragraph]:
    tokens = _parser().inline.parse(content.text, _parser(), references, [])
    has_html = any(token.type == "html_inline" for token in tokens)
    start, end = content.source(0, len(content.text))
    pieces = [Cleaned.space(start)]
    for piece, is_html in _shown(tokens, content):
        if has_html and not is_html:
            piece = piece.replaced(_HTML_MARK, lambda mark: f"&#{ord(mark[0])};")
        pieces.append(piece)
    shown = Cleaned.joined([*pieces, Cleaned.space(end)])
    if has_html:
        yield from web_pages.paragraphs(shown, nesting)
    else:
        yield Paragraph(shown, nesting)


def _shown(tokens: list[Token], content: Cleaned) -> Iterator[tuple[Cleaned, bool]]:
    """The pieces that are read, each with whether it is an HTML tag."""
    position, num_struck = 0, 0
    for token in tokens:
        start, position = _extent(token, content.text, position)
        num_struck += {"s_open": 1, "s_close": -1}.get(token.type, 0)
        if start == position:
            continue
        piece, source = content.part(start, position), content.source(start, position)
        if num_struck or token.type in ("s_close", "image"):
            yield Cleaned.standing_for(" ", *source), False
        elif token.type == "text" or token.content == piece.text == token.markup:
            yield piece.replaced(_EXTENSION, ""), False
        elif token.type == "text_special":
            yield Cleaned.standing_for(token.content, *source), False
        elif token.type in ("softbreak", "hardbreak"):
            yield Cleaned.standing_for("\n", *source), False
        elif token.type == "code_inline":
            yield piece.part(len(token.markup), -len(token.markup)), False
        elif token.type == "html_inline":
            yield piece, not _is_mentioned(token.content, content.text)


def _extent(token: Token, text: str, position: int) -> tuple[int, int]:
    """The characters that an inline token was made from, which are the next from `position`."""
    if "end" in token.meta:
        return position, token.meta["end"]
    if token.type == "link_open":
        return position, position + 1
    if token.type in ("softbreak", "hardbreak"):
        end = text.index("\n", position) + 1
        while text.startswith((" ", "\t"), end):
            end += 1
        return position, end
    if token.type == "code_inline":
        closer = re.compile(f"(?<!`){token.markup}(?!`)").search(text, position + len(token.markup))
        return position, closer.end() if closer else position
    spelling = token.markup or token.content
    # The text of an address in angle brackets is decoded, and so may not be there.
    if not text.startswith(spelling, position):
        return position, position
    return position, position + len(spelling)


def _is_mentioned(tag: str, paragraph: str) -> bool:
    """Whether a tag that would hide the rest of its paragraph is only being spoken of."""
    name = _TAG_NAME.match(tag.lower())
    if name is None or name[1] not in web_pages.UNREAD_TAGS:
        return False
    between, closer, _ = paragraph.lower().partition(tag.lower())[2].partition(f"</{name[1]}")
    is_prose = name[1] in ("script", "style") and re.fullmatch(r"[ ,.][^{=(]* ", between)
    return not closer or bool(is_prose)
