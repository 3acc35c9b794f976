"""CoNLL-2012 (OntoNotes), and the shorter layout of PropBank's current release."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from srl_plugin.annotation.roles import long_spelling
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.annotation.text import unescaped
from srl_plugin.errors import located
from srl_plugin.formats import blind, brackets, losses
from srl_plugin.formats.columns import (
    Table,
    format_table,
    is_comment,
    known,
    read_tables,
    split_on_blanks,
)
from srl_plugin.storage.files import UTF_8

_BEGIN = re.compile(r"#begin document \((.*)\);")
# OntoNotes' columns before those of the predicates, each with its placeholder.
_LEADING_EXTRAS = {"word senses": "-", "speakers": "-", "entities": "*"}

CAPACITY = losses.Capacity(
    frozenset(
        {"POS", "constituency trees", "documents", "other lemmas", "coreference", *_LEADING_EXTRAS}
        | {"word numbers"}
    ),
    brackets.changes,
)

_USUAL_NUMBERS = tuple(map(str, range(200)))
_FILE_NAME = re.compile(r"(.*?)(gold_parse|gold|auto|)_(conll|skel)(?:\.gz)?")
_BEST_FIRST = ("gold", "", "gold_parse", "auto")


def select(paths: list[str]) -> list[str]:
    """Keep the best file for each document. OntoNotes also has skeletons and automatic parses."""
    twins = defaultdict(list)
    for path in paths:
        if match := _FILE_NAME.fullmatch(path):
            stem, parse, filling = match.groups()
            twins[stem].append((filling == "skel", _BEST_FIRST.index(parse), path))
    worse = {path for ranked in twins.values() for *_, path in sorted(ranked)[1:]}
    return [path for path in paths if path not in worse]


def read(path: str, encoding: str = UTF_8) -> Iterator[Sentence]:
    document = None

    def is_remark(line: str) -> bool:
        """Whether a line is a comment. A row's first cell, its document, may start with # too."""
        nonlocal document
        if opening := _BEGIN.match(line):
            document = opening[1]
            return True
        if not is_comment(line):
            return False
        cells = split_on_blanks(line)
        return cells[0] != document or len(cells) < 8

    tables = read_tables(
        path,
        encoding,
        is_comment=is_remark,
        starts_sentence=lambda row: len(row) > 2 and row[2] == "0",
    )
    last_number = None
    for table in tables:
        table.columns(8, "CoNLL-2012")
        last_number = _check_numbers(table, last_number)
        yield _sentence(table)


def _check_numbers(table: Table, before: int | None) -> int:
    """Check the word numbers, and give the last. They have gaps where OntoNotes removed words.

    before: the last word number of the sentence before.
    """
    cells, previous = table.all_columns[2], -1
    if cells == _USUAL_NUMBERS[: len(cells)]:
        return len(cells) - 1
    for row, cell in enumerate(cells):
        if not cell.isdecimal() or len(cell) > 9 or (number := int(cell)) <= previous:
            raise table.error(row, f"expected word number {previous + 1} or more, found {cell!r}")
        previous = number
    opens_a_tree = table.rows[0][5].startswith("(")
    if int(cells[0]) - 1 == before and not opens_a_tree:
        raise table.error(0, "the word numbers go on from the sentence before; join the two")
    return previous


def _sentence(table: Table) -> Sentence:
    columns = table.columns(8, "CoNLL-2012")
    documents, parts, numbers, forms, tags, _, lemmas, senses = columns[:8]
    if forms.count("[WORD]") == len(forms):
        raise table.error(
            0,
            "this is a skeleton file, with [WORD] in place of the words; "
            "fill it in from the source corpus to get *_conll files",
        )
    extras: dict[str, tuple[str, ...]] = {}
    if int(numbers[-1]) >= len(numbers):
        extras["word numbers"] = numbers
    if len(columns) == 8 or brackets.is_bracket_column(columns[8]):
        # In PropBank's release, the second column counts sentences and not parts.
        predicate_columns, part = range(8, len(columns)), 0
    else:
        table.columns(11, "CoNLL-2012")
        has_coreference = not all("*" in cell for cell in set(columns[-1]))
        predicate_columns = range(11, len(columns) - has_coreference)
        part = int(parts[0]) if parts[0].isdecimal() else 0
        extras.update(zip(_LEADING_EXTRAS, columns[8:11], strict=True))
        if has_coreference and len(columns) > 11:
            extras["coreference"] = columns[-1]

    # A lemma alone can mark a word sense. It marks a predicate only if a column is waiting for it.
    rows = [row for row, sense in enumerate(senses) if sense != "-"]
    if len(rows) < len(predicate_columns):
        verbs = {
            row
            for column in predicate_columns
            for row, cell in enumerate(columns[column])
            if "(V*" in cell and lemmas[row] != "-"
        }
        rows = sorted(verbs.union(rows))
    targets = [brackets.target(row, lemmas[row], senses[row]) for row in rows]
    other_lemmas = list(lemmas)
    for row in rows:
        other_lemmas[row] = "-"
    extras["other lemmas"] = tuple(other_lemmas)

    words = unescaped(forms)
    pos = known(tags, ("-", "_", "XX"))
    sentence = Sentence(
        words,
        brackets.read_predicates(table, targets, predicate_columns),
        pos=pos,
        tree=brackets.read_tree(table, 5, words, pos),
        document=None if documents[0] == "-" else documents[0],
        part=part,
        extras={name: cells for name, cells in extras.items() if known(cells, "-_*")},
        place=table.place(),
    )
    return blind.marked(sentence, len(predicate_columns))


def render(sentence: Sentence) -> tuple[str, str]:
    """The line that opens the sentence's document, and its rows."""
    document = sentence.document or "-"
    size = len(sentence.words)
    with located(sentence.place):
        lemmas, senses, *predicates = brackets.predicate_columns(sentence, long_spelling)
        extras = sentence.extras
        for row, lemma in enumerate(extras.get("other lemmas", ())):
            if lemmas[row] == "-":
                lemmas[row] = lemma
        table = format_table(
            [
                [document] * size,
                [str(sentence.part)] * size,
                extras.get("word numbers", [str(number) for number in range(size)]),
                sentence.words,
                sentence.pos or ["XX"] * size,
                brackets.tree_column(sentence),
                *(lemmas, senses),
                *(extras.get(name, [cell] * size) for name, cell in _LEADING_EXTRAS.items()),
                *predicates,
                extras.get("coreference", ["-"] * size),
            ]
        )
    return f"#begin document ({document}); part {sentence.part:03}\n", table


def join(parts: Iterable[tuple[str, str]]) -> Iterator[str]:
    for opening, document in groupby(parts, key=itemgetter(0)):
        yield opening
        yield from (table for _, table in document)
        yield "#end document\n"
