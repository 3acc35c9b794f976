"""What the head formats share: a tree, and a column of roles for each predicate."""

from collections.abc import Callable, Iterator, Sequence
from weakref import WeakValueDictionary

from srl_plugin.annotation import trees
from srl_plugin.annotation.head_spans import Widener, heads_of
from srl_plugin.annotation.roles import VERB, VERB_CONTINUATION
from srl_plugin.annotation.sense_names import split_sense
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.errors import SrlError, located
from srl_plugin.formats import blind
from srl_plugin.formats.columns import UNKNOWN_SENSE, Table, known, split_on_blanks

_NO_SENSE = ("_", "-", UNKNOWN_SENSE)
# By `id`, the sentences whose spans were made here from heads. To write one needs no check of them.
_widened: WeakValueDictionary[int, Sentence] = WeakValueDictionary()


def split_cells(line: str, least_tabs: int = 7) -> list[str]:
    """Split a row at its tabs, since a word can hold a space, or else at runs of blanks."""
    if line.count("\t") < least_tabs:
        return split_on_blanks(line)
    cells = line.split("\t")
    if " " in line:
        cells = [cell.strip(" ") for cell in cells]
    return list(filter(None, cells))


def read_heads(table: Table, column: int) -> tuple[int, ...]:
    """Each word's parent, or -1. The file counts from 1, with 0 for the root."""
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
    is_known = number not in _NO_SENSE
    return Predicate(row, lemma=lemma or None, sense=sense if is_known else None)


def sense_column(sentence: Sentence) -> list[str]:
    cells = ["_"] * len(sentence.words)
    for predicate in sentence.predicates:
        lemma = predicate.lemma or sentence.words[predicate.index].lower()
        cells[predicate.index] = predicate.sense or f"{lemma}.{UNKNOWN_SENSE}"
    return cells


def with_role_columns(
    sentence: Sentence, table: Table, targets: Sequence[Predicate], columns: Sequence[Sequence[str]]
) -> Sentence:
    """Give each target the roles of its column, widened into spans."""
    if not targets and not any(map(known, columns)):
        return sentence
    if not columns:
        return blind.marked(sentence.with_predicates(targets), num_role_columns=0)
    if sentence.heads is None:
        if not any(map(known, columns)):
            return sentence.with_predicates(targets)
        raise table.error(
            0, "roles on head words need a dependency tree, and its columns are blank"
        )
    table.check_role_columns(len(targets), len(columns))
    widener = Widener(sentence)
    predicates = []
    with located(table.place()):
        for predicate, column in zip(targets, columns, strict=True):
            predicates.append(widener.labelled(predicate, _roles_in(column)))
    labelled = sentence.with_predicates(predicates)
    _widened[id(labelled)] = labelled
    return labelled


def _roles_in(column: Sequence[str]) -> list[tuple[int, str]]:
    return [
        (row, role)
        for row, cell in enumerate(column)
        if cell not in ("_", "-")
        for role in cell.split("|")
    ]


def tree_columns(sentence: Sentence) -> tuple[list[str], Sequence[str]]:
    if sentence.heads is None or sentence.deps is None:
        raise SrlError("a head format needs a dependency tree, and this sentence has none")
    return [str(head + 1) for head in sentence.heads], sentence.deps


def role_column(
    sentence: Sentence, predicate: Predicate, spell: Callable[[str], str], marks_verb: bool
) -> list[str]:
    assert sentence.heads is not None
    cells = ["_"] * len(sentence.words)
    for word, role in _head_roles(sentence.heads, predicate, marks_verb):
        if "|" in role or role in ("_", "-"):
            raise SrlError(f"a column of heads cannot hold the role {role!r}; use srl_jsonl")
        cells[word] = spell(role) if cells[word] == "_" else f"{cells[word]}|{spell(role)}"
    return cells


def _head_roles(
    parents: Sequence[int], predicate: Predicate, marks_verb: bool
) -> list[tuple[int, str]]:
    roles = [
        (word, VERB if word < predicate.pieces[0][1] else VERB_CONTINUATION)
        for word in (predicate.word_indices if marks_verb else ())
    ]
    for argument in predicate.arguments:
        roles += [(head, argument.role) for head in heads_of(argument, parents)]
    return roles


def sense_changes(predicate: Predicate) -> Iterator[str]:
    if predicate.sense and split_sense(predicate.sense).number in _NO_SENSE:
        yield f"the sense {predicate.sense}"


def changes(sentence: Sentence, marks_verb: bool) -> Iterator[str]:
    """Name what columns of heads would lose. A span survives if widening gives it back."""
    if sentence.heads is None or not sentence.predicates:
        return
    keeps_pieces = marks_verb or all(predicate.is_one_word for predicate in sentence.predicates)
    if keeps_pieces and id(sentence) in _widened:
        return
    widener = Widener(sentence)
    for predicate in sentence.predicates:
        yield from sense_changes(predicate)
        roles = _head_roles(sentence.heads, predicate, marks_verb)
        read_back = widener.labelled(Predicate(predicate.index), roles)
        if read_back.pieces != predicate.pieces:
            yield "the further words of a predicate (a .conllup file holds them)"
        if read_back.arguments == predicate.arguments:
            continue
        if _spans(read_back, sentence.heads) != _spans(predicate, sentence.heads):
            yield "the spans of arguments (a .conllup file holds them)"


def _spans(predicate: Predicate, parents: Sequence[int]) -> list[tuple[int, int, str, list[int]]]:
    return sorted(
        (argument.start, argument.end, argument.role, sorted(heads_of(argument, parents)))
        for argument in predicate.arguments
    )
