"""The bracket columns of CoNLL-2005 and 2012: `(ARG0*` opens a span, and `*)` closes it."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, starmap

from srl_plugin.annotation import bio, trees
from srl_plugin.annotation.roles import VERB, VERB_CONTINUATION
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.annotation.sentence import Predicate, Sentence, new_predicate, plain_argument
from srl_plugin.annotation.text import BRACKET_ESCAPES
from srl_plugin.errors import SrlError
from srl_plugin.formats.columns import UNKNOWN_SENSE, Table, predicates_by_row

CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")
_NOT_IN_A_LABEL = frozenset("()*")
_LEAF_ESCAPES = str.maketrans({**BRACKET_ESCAPES, " ": "_", "\t": "_"})
_NEEDS_ESCAPE = re.compile(f"[{re.escape(''.join(map(chr, _LEAF_ESCAPES)))}]")


def is_bracket_column(cells: Sequence[str]) -> bool:
    """Whether most cells are brackets. So a damaged cell is reported, and shifts no column."""
    if cells.count("-") == len(cells):
        return False
    return 2 * sum(["*" in cell or cell[0] == "(" for cell in cells]) >= len(cells)


@lru_cache(maxsize=20_000)
def _brackets_in(cell: str) -> tuple[list[str], list[str]] | None:
    """The labels that a cell opens, and the names, mostly empty, of the spans that it closes."""
    match = CELL.fullmatch(cell)
    if match is None or not cell.isprintable():
        return None
    return match[1].split("(")[1:], match[2].split(")")[:-1]


def _extents(table: Table, column: int) -> list[tuple[str, int, int]]:
    """Each span of a column, with its label, in the order in which they close."""
    spans = []
    unclosed: list[tuple[str, int]] = []
    for row, cell in enumerate(table.all_columns[column]):
        if cell == "*":
            continue
        brackets = _brackets_in(cell)
        if brackets is None:
            raise table.error(row, f"{cell!r} in column {column + 1} is not like (ARG0*, * or *)")
        for label in brackets[0]:
            unclosed.append((label, row))
        for name in brackets[1]:
            if not unclosed or (name and name != unclosed[-1][0]):
                raise table.error(row, f"{cell} in column {column + 1} closes no such open span")
            label, start = unclosed.pop()
            spans.append((label, start, row + 1))
    if unclosed:
        label, start = unclosed[-1]
        raise table.error(
            start, f"the span ({label}* opened in column {column + 1} is never closed"
        )
    return spans


def read_predicates(
    table: Table, targets: Sequence[Predicate], columns: range
) -> tuple[Predicate, ...]:
    """Give each target the spans of its column. A blind test file has no such columns."""
    if not columns:
        return tuple(targets)
    table.check_role_columns(len(targets), len(columns))
    predicates = []
    for target, column in zip(targets, columns, strict=True):
        spans = list(starmap(plain_argument, reversed(_extents(table, column))))
        try:
            predicates.append(bio.with_spans(target, spans))
        except SrlError as error:
            raise table.error(target.index, str(error)) from None
    # One V span may miss its row. Rows inside each other's V spans are columns out of order.
    astray = [
        verb for verb in predicates if not verb.is_one_word and verb.index not in verb.word_indices
    ]
    for predicate in astray:
        if any(predicate.index in other.word_indices for other in astray):
            raise table.error(predicate.index, "the predicate columns are not in sentence order")
    return tuple(predicates)


def read_tree(
    table: Table, column: int, words: Sequence[str], pos: Sequence[str] | None
) -> str | None:
    pieces = table.all_columns[column]
    if set(pieces) <= {"*", "-", "_"}:
        return None
    if not _is_balanced(pieces):
        _extents(table, column)  # For its checks, which name the row.
    tags = _as_leaves(pos or ["XX"] * len(words))
    subtrees = [
        f"{opening}({tag} {word}){closing}"
        for (opening, closing), tag, word in zip(
            map(_around_the_star, pieces), tags, _as_leaves(words), strict=True
        )
    ]
    return " ".join(subtrees)


def _as_leaves(texts: Sequence[str]) -> Sequence[str]:
    if _NEEDS_ESCAPE.search("".join(texts)):
        return [text.translate(_LEAF_ESCAPES) for text in texts]
    return texts


def _is_balanced(cells: Sequence[str]) -> bool:
    depths = list(accumulate(map(_change_of_depth, cells)))
    return min(depths) == depths[-1] == 0


@lru_cache(maxsize=20_000)
def _change_of_depth(cell: str) -> float:
    """Brackets opened less those closed, or minus infinity if the cell needs a closer look."""
    brackets = _brackets_in(cell)
    if brackets is None or any(brackets[1]):
        return -math.inf
    return len(brackets[0]) - len(brackets[1])


@lru_cache(maxsize=20_000)
def _around_the_star(cell: str) -> tuple[str, str]:
    opening, _, closing = cell.partition("*")
    return f"{opening.replace('(', ' (')} ".lstrip(), closing


def span_column(spans: Iterable[tuple[str, int, int]], num_words: int) -> list[str]:
    """Labelled spans as brackets. Of two with the same words, the earlier one is the outer."""
    openings, closings = [""] * num_words, [""] * num_words
    open_ends: list[int] = []
    for label, start, end in sorted(spans, key=lambda span: (span[1], -span[2])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if not _NOT_IN_A_LABEL.isdisjoint(label):
            raise SrlError(f"brackets cannot hold the label {label!r}; use srl_jsonl")
        if open_ends and open_ends[-1] < end:
            raise SrlError(f"brackets cannot hold {label}, which crosses a span; use srl_jsonl")
        open_ends.append(end)
        openings[start] += "(" + label
        closings[end - 1] += ")"
    return list(map("*".join, zip(openings, closings, strict=True)))


def tree_column(sentence: Sentence) -> list[str]:
    nodes = trees.constituents(sentence.tree, len(sentence.words)) if sentence.tree else []
    phrases = [(label or "TOP", start, end) for label, start, end, is_tag in nodes if not is_tag]
    if unfit := [label for label, _, _ in phrases if not label.isprintable()]:
        raise SrlError(f"brackets cannot hold the label {unfit[0]!r}; use srl_jsonl")
    return span_column(phrases[::-1], len(sentence.words))


def predicate_columns(sentence: Sentence, spell: Callable[[str], str]) -> list[list[str]]:
    """The lemma column, the sense column, and then a column for each predicate."""
    size = len(sentence.words)
    lemmas, senses, columns = ["-"] * size, ["-"] * size, []
    for row, predicate in predicates_by_row(sentence).items():
        lemmas[row], senses[row] = _target_cells(sentence, predicate)
        spans = (*predicate.arguments, *bio.verb_spans(predicate))
        extents = [(spell(span.role), span.start, span.end) for span in spans]
        columns.append(span_column(extents, size))
    return [lemmas, senses, *columns]


def _target_cells(sentence: Sentence, predicate: Predicate) -> tuple[str, str]:
    stem, number = split_sense(predicate.sense)
    lemma = stem or predicate.lemma or sentence.words[predicate.index].lower()
    # A reader would take these for no lemma, or for a cell of brackets.
    is_misleading = lemma == "-" or "*" in lemma or lemma.startswith("(")
    return "_" if is_misleading else lemma, number or UNKNOWN_SENSE


def changes(sentence: Sentence) -> Iterator[str]:
    for predicate in sentence.predicates:
        if predicate.sense and _sense(*_target_cells(sentence, predicate)) != predicate.sense:
            yield "senses that are not like sell.01, such as frames"
        if any(argument.role in (VERB, VERB_CONTINUATION) for argument in predicate.arguments):
            yield "arguments with the role V"


@lru_cache(maxsize=20_000)
def target(row: int, lemma: str, sense: str) -> Predicate:
    """The predicate that a lemma cell and a sense cell (`01` or `sell.01`) describe."""
    return new_predicate(row, lemma=lemma, sense=_sense(lemma, sense))


def _sense(lemma: str, cell: str) -> str | None:
    if split_sense(cell).number in ("-", UNKNOWN_SENSE):
        return None
    return cell if "." in cell else f"{lemma}.{cell}"
