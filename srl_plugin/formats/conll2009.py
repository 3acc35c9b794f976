"""CoNLL-2009, which LTP 3's training files also follow."""

from collections.abc import Iterator
from functools import partial

from srl_plugin.annotation.roles import short_spelling
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.annotation.text import unescaped
from srl_plugin.errors import SrlError, located
from srl_plugin.formats import head_columns, losses
from srl_plugin.formats.columns import (
    Table,
    format_table,
    is_comment,
    known,
    predicates_by_row,
    read_tables,
)
from srl_plugin.storage.files import UTF_8

# Each of these columns is followed by its predicted twin.
_LEMMA, _POS, _FEAT, _HEAD, _DEPREL = 2, 4, 6, 8, 10
_FILLPRED, _PRED = 12, 13
_SYNTAX = "LEMMA PLEMMA XPOS PPOS FEATS PFEAT HEAD PHEAD DEPREL PDEPREL".split()

CAPACITY = losses.Capacity(
    frozenset({losses.HEADS, "lemmas", "POS", "dependency trees", *_SYNTAX}),
    partial(head_columns.changes, marks_verb=False),
)


def read(path: str, columns: str = "gold", encoding: str = UTF_8) -> Iterator[Sentence]:
    if columns not in ("gold", "predicted"):
        raise SrlError(f'columns is "gold" or "predicted", not {columns!r}')
    tables = read_tables(
        path,
        encoding,
        head_columns.split_cells,
        is_comment,
        starts_sentence=lambda row: row[0] == "1",
    )
    for table in tables:
        yield _sentence(table, use_predicted=columns == "predicted")


def _sentence(table: Table, use_predicted: bool) -> Sentence:
    # A blind test file may stop after FILLPRED.
    if all(len(row) == _PRED and row[-1] in ("Y", "_", "-") for row in table.rows):
        table.rows = [[*row, "_"] for row in table.rows]
    columns = table.columns(14, "CoNLL-2009")
    table.check_numbering(columns[0], first=1)

    def chosen(gold: int) -> int:
        """Asking for predicted columns never gives gold ones. Blank gold ones give way."""
        return gold + (use_predicted or known(columns[gold]) is None)

    # The blind files of the joint task have no tree at all.
    has_tree = any(map(known, columns[_HEAD:_FILLPRED]))
    if has_tree and known(columns[chosen(_DEPREL)]) is None:
        raise table.error(0, f"column {chosen(_DEPREL) + 1}, of dependency relations, is blank")
    # Of each pair of twins, the one that is not read is kept if it says something else.
    extras = {}
    for number, name in enumerate(_SYNTAX, _LEMMA):
        gold = number - number % 2
        read_twin = None if gold == _FEAT else columns[chosen(gold)]
        if columns[number] != read_twin and known(columns[number]):
            extras[name] = columns[number]
    sentence = Sentence(
        unescaped(columns[1]),
        lemmas=known(columns[chosen(_LEMMA)]),
        pos=known(columns[chosen(_POS)]),
        heads=head_columns.read_heads(table, chosen(_HEAD)) if has_tree else None,
        deps=columns[chosen(_DEPREL)] if has_tree else None,
        extras=extras,
        place=table.place(),
    )
    targets = [
        head_columns.target(row, sense)
        for row, (flag, sense) in enumerate(zip(columns[_FILLPRED], columns[_PRED], strict=True))
        if flag == "Y" or sense not in ("_", "-")
    ]
    return head_columns.with_role_columns(sentence, table, targets, columns[_PRED + 1 :])


def render(sentence: Sentence) -> str:
    size = len(sentence.words)
    blank = ["_"] * size
    with located(sentence.place):
        predicates = predicates_by_row(sentence)
        tree = head_columns.tree_columns(sentence)
        if size and known(tree[1]) is None:
            raise SrlError("CoNLL-2009 needs dependency relations, and these are blank")
        syntax = [sentence.lemmas or blank, sentence.pos or blank, blank, *tree]
        columns = [
            [str(row + 1) for row in range(size)],
            sentence.words,
            *(sentence.extras.get(name, syntax[n // 2]) for n, name in enumerate(_SYNTAX)),
            ["Y" if row in predicates else "_" for row in range(size)],
            head_columns.sense_column(sentence),
            *(
                head_columns.role_column(sentence, verb, short_spelling, marks_verb=False)
                for verb in predicates.values()
            ),
        ]
        return format_table(columns, "\t")
