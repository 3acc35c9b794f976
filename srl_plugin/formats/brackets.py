"""The bracket columns of CoNLL-2005 and 2012: `(ARG0*` opens a span, and `*)` closes it."""

import re
from collections.abc import Callable, Iterator, Sequence

from srl_plugin.annotation import bio, trees
from srl_plugin.annotation.roles import VERB, VERB_CONTINUATION
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.annotation.text import BRACKET_ESCAPES
from srl_plugin.errors import SrlError, located
from srl_plugin.formats.columns import UNKNOWN_SENSE, Table, predicates_by_row

_CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")
_LEAF_ESCAPES = str.maketrans({**BRACKET_ESCAPES, " ": "_", "\t": "_"})


def is_bracket_column(cells: Sequence[str]) -> bool:
    """By majority, so that a damaged cell is reported as one and does not shift the layout."""
    return 2 * sum("*" in cell or cell[0] == "(" for cell in cells) >= len(cells)


def read_spans(table: Table, column: int) -> list[Argument]:
    """The spans of one column, outer ones first."""
    spans = []
    unclosed: list[tuple[str, int]] = []
    for row, cells in enumerate(table.rows):
        cell = cells[column]
        if cell == "*":
            continue
        match = _CELL.fullmatch(cell)
        if match is None or not cell.isprintable():
            raise table.error(row, f"{cell!r} in column {column + 1} is not like (ARG0*, * or *)")
        unclosed += [(label, row) for label in match[1].split("(")[1:]]
        for name in match[2].split(")")[:-1]:
            if not unclosed or name not in ("", unclosed[-1][0]):
                raise table.error(row, f"{cell} in column {column + 1} closes no such open span")
            label, start = unclosed.pop()
            spans.append(Argument(label, start, row + 1))
    if unclosed:
        label, start = unclosed[-1]
        raise table.error(
            start, f"the span ({label}* opened in column {column + 1} is never closed"
        )
    return spans[::-1]


def read_predicates(
    table: Table, targets: Sequence[Predicate], columns: range
) -> tuple[Predicate, ...]:
    """Give each target the spans of its column. A blind test file has no such columns."""
    if not columns:
        return tuple(targets)
    if len(targets) != len(columns):
        raise table.error(
            0, f"this sentence marks {len(targets)} predicates and has columns for {len(columns)}"
        )
    predicates = []
    for target, column in zip(targets, columns, strict=True):
        spans = read_spans(table, column)
        with located(table.place(target.index)):
            predicates.append(bio.with_spans(target, spans))
    # One V span may miss its row. Rows inside each other's V spans are columns out of order.
    astray = [each for each in predicates if each.index not in each.word_indices]
    for predicate in astray:
        if any(predicate.index in other.word_indices for other in astray):
            raise table.error(predicate.index, "the predicate columns are not in sentence order")
    return tuple(predicates)


def read_tree(
    table: Table, column: int, words: Sequence[str], pos: Sequence[str] | None
) -> str | None:
    pieces = [cells[column] for cells in table.rows]
    if set(pieces) <= {"*", "-", "_"}:
        return None
    read_spans(table, column)  # For its checks.
    return " ".join(
        piece.replace("(", " (")
        .replace("*", f" ({tag.translate(_LEAF_ESCAPES)} {word.translate(_LEAF_ESCAPES)})")
        .lstrip()
        for piece, tag, word in zip(pieces, pos or ["XX"] * len(words), words, strict=True)
    )


def span_column(spans: Sequence[Argument], num_words: int) -> list[str]:
    """Spans as brackets. Of two with the same words, the earlier one is the outer."""
    cells = ["*"] * num_words
    ordered = sorted(spans, key=lambda span: (span.start, -span.end))
    for number, span in reversed(list(enumerate(ordered))):
        if re.search(r"[()*]", span.role):
            raise SrlError(f"brackets cannot hold the label {span.role!r}; use srl_jsonl")
        if any(span.start < outer.end < span.end for outer in ordered[:number]):
            raise SrlError(f"brackets cannot hold {span.role}, which crosses a span; use srl_jsonl")
        cells[span.start] = f"({span.role}{cells[span.start]}"
        cells[span.end - 1] += ")"
    return cells


def tree_column(sentence: Sentence) -> list[str]:
    nodes = trees.constituents(sentence.tree, len(sentence.words)) if sentence.tree else []
    phrases = [
        Argument(node.label or "TOP", node.start, node.end) for node in nodes if not node.is_tag
    ]
    return span_column(phrases[::-1], len(sentence.words))


def predicate_columns(sentence: Sentence, spell: Callable[[str], str]) -> list[list[str]]:
    """The lemma column, the sense column, and then a column for each predicate."""
    size = len(sentence.words)
    lemmas, senses, columns = ["-"] * size, ["-"] * size, []
    for row, predicate in predicates_by_row(sentence).items():
        lemmas[row], senses[row] = _target_cells(sentence, predicate)
        arguments = [
            Argument(spell(argument.role), argument.start, argument.end)
            for argument in predicate.arguments
        ]
        columns.append(span_column(arguments + bio.verb_spans(predicate), size))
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


def target(row: int, lemma: str, sense: str) -> Predicate:
    """The predicate that a lemma cell and a sense cell (`01` or `sell.01`) describe."""
    return Predicate(row, lemma=lemma, sense=_sense(lemma, sense))


def _sense(lemma: str, cell: str) -> str | None:
    if split_sense(cell).number in ("-", UNKNOWN_SENSE):
        return None
    return cell if "." in cell else f"{lemma}.{cell}"
