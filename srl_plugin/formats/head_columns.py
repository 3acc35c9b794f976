"""What the head formats share: a tree, and a column of roles for each predicate."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from srl_plugin.annotation import trees
from srl_plugin.annotation.head_spans import Widener, heads_of
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.errors import SrlError, located
from srl_plugin.formats.columns import UNKNOWN_SENSE, Table, split_on_blanks


def split_cells(line: str) -> list[str]:
    """Tabs where the file has them, since a word can hold a space; else runs of blanks."""
    if line.count("\t") < 7:
        return split_on_blanks(line)
    return [cell.strip(" ") for cell in line.strip(" \t").split("\t") if cell.strip(" ")]


def read_heads(table: Table, column: int) -> tuple[int, ...]:
    """The file counts from 1, with 0 for the root."""
    size = len(table.rows)
    for row, cells in enumerate(table.rows):
        if not cells[column].isdecimal() or int(cells[column]) > size:
            raise table.error(row, f"the head {cells[column]!r} is not a number from 0 to {size}")
    heads = tuple(int(cells[column]) - 1 for cells in table.rows)
    if -1 not in heads:
        raise table.error(0, "the tree has no root: no word has the head 0")
    with located(table.place()):
        trees.check_heads(heads)
    return heads


def target(row: int, sense: str) -> Predicate:
    lemma, number = split_sense(sense)
    is_known = number not in ("_", "-", UNKNOWN_SENSE)
    return Predicate(row, lemma=lemma or None, sense=sense if is_known else None)


def sense_column(sentence: Sentence) -> list[str]:
    cells = ["_"] * len(sentence.words)
    for each in sentence.predicates:
        lemma = each.lemma or sentence.words[each.index].lower()
        cells[each.index] = each.sense or f"{lemma}.{UNKNOWN_SENSE}"
    return cells


def with_role_columns(
    sentence: Sentence, table: Table, targets: Sequence[Predicate], columns: Sequence[Sequence[str]]
) -> Sentence:
    """Give each target the roles of its column, widened into spans."""
    if not targets and all(set(column) <= {"_", "-"} for column in columns):
        return sentence
    if len(targets) != len(columns):
        raise table.error(
            0, f"this sentence marks {len(targets)} predicates and has columns for {len(columns)}"
        )
    widener = Widener(sentence)
    predicates = []
    with located(table.place()):
        for predicate, column in zip(targets, columns, strict=True):
            roles = [
                (row, role)
                for row, cell in enumerate(column)
                if cell not in ("_", "-")
                for role in cell.split("|")
            ]
            predicates.append(widener.labelled(predicate, roles))
    return replace(sentence, predicates=tuple(predicates))


def tree_columns(sentence: Sentence) -> tuple[list[str], Sequence[str]]:
    if sentence.heads is None or sentence.deps is None:
        raise SrlError("a head format needs a dependency tree, and this sentence has none")
    return [str(head + 1) for head in sentence.heads], sentence.deps


def role_column(
    sentence: Sentence, predicate: Predicate, spell: Callable[[str], str], marks_verb: bool
) -> list[str]:
    assert sentence.heads is not None
    cells: list[list[str]] = [[] for _ in sentence.words]
    for word in predicate.word_indices if marks_verb else ():
        cells[word].append("V" if word < predicate.pieces[0][1] else "C-V")
    for argument in predicate.arguments:
        for head in heads_of(argument, sentence.heads):
            cells[head].append(spell(argument.role))
    return ["|".join(cell) or "_" for cell in cells]
