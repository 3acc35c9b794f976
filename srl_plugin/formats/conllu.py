"""Universal Propositions 1 and 2, which add columns to CoNLL-U."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice, pairwise

from srl_plugin.annotation.roles import long_spelling
from srl_plugin.annotation.sentence import Predicate, Sentence
from srl_plugin.annotation.text import align_words
from srl_plugin.errors import SrlError, located
from srl_plugin.formats import head_columns, listed_roles, losses
from srl_plugin.formats.columns import (
    Table,
    format_table,
    is_comment,
    known,
    predicates_by_row,
    read_tables,
)
from srl_plugin.storage.files import UTF_8

_CONLLU = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_LISTS = ["UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS"]
_INTERPRETED = {"ID", "FORM", "LEMMA", "UPOS", "XPOS", "HEAD", "DEPREL", *_LISTS}
# Multiword tokens (1-2) and empty nodes (8.1) are no words of the tree.
_NO_WORD = re.compile(r"(\d+)([-.])\d+")
_OTHER_ROWS = {"-": "multiword tokens", ".": "empty nodes"}
_NO_SPACE = "SpaceAfter=No"

_KEPT = frozenset(
    {losses.PARTIAL, losses.LEFT_OUT, losses.HEADS, *_OTHER_ROWS.values()}
    | {"ids", "spacing", "lemmas", "POS", "UPOS", "dependency trees"}
    | {"FEATS", "DEPS", "MISC", "comments"}
)
VERSION_1 = losses.Capacity(_KEPT, partial(head_columns.changes, marks_verb=True))
VERSION_2 = losses.Capacity(_KEPT, listed_roles.changes)


def read(path: str, encoding: str = UTF_8) -> Iterator[Sentence]:
    tables = read_tables(
        path,
        encoding,
        head_columns.split_cells,
        is_comment=is_comment,
        starts_sentence=lambda row: row[0] == "1" or row[0].startswith(("1-", "0.")),
        is_word=lambda row: row[0].isdecimal() or not _NO_WORD.fullmatch(row[0]),
    )
    opening = list(islice(tables, 200))
    # Version 1's Chinese files have Y and the roleset in place of the last two CoNLL-U columns.
    is_short = any(row[8:9] == ["Y"] for table in opening for row in table.rows)
    names = _CONLLU
    for table in chain(opening, tables):
        metadata = dict(map(_key_and_value, table.comments))
        names = _standard_names(metadata.get("global.columns", "").split()) or names
        # Without lists, a column of roles for each predicate follows the senses, named or not.
        has_lists = not set(names).isdisjoint(_LISTS[1:])
        roleset = 9 if is_short else len(names)
        if "UP:PRED" in names and not has_lists:
            roleset = names.index("UP:PRED")
        leading = names if has_lists else names[: 8 if is_short else roleset]
        columns = table.columns(len(leading), "this CoNLL-U layout")
        named = dict(zip(leading, columns, strict=False))
        sentence = _words(table, named, metadata)
        if metadata.get("propbank") == "no-up":
            yield replace(sentence, complete=False)
        elif "UP:PRED" in named:
            yield _with_listed_roles(sentence, table, named)
        elif len(columns) <= roleset:
            yield replace(sentence, complete=False)
        else:
            targets = _targets(columns[roleset])
            yield head_columns.with_role_columns(sentence, table, targets, columns[roleset + 1 :])


def _standard_names(names: list[str]) -> list[str]:
    """Column names without their maker's prefix: STANZA:FORM is FORM, and GOLD:PRED is UP:PRED."""
    standard_name = {name.removeprefix("UP:"): name for name in (*_CONLLU, *_LISTS)}
    standard_name["PREDS"] = "UP:PRED"
    standard = list(names)
    for number, name in enumerate(names):
        renamed = standard_name.get(name.rpartition(":")[2], name)
        if renamed not in standard:
            standard[number] = renamed
    return standard


def _key_and_value(comment: str) -> tuple[str, str]:
    key, _, value = comment[1:].partition("=")
    return key.strip(), value.strip()


def _words(table: Table, column: dict[str, tuple[str, ...]], metadata: dict[str, str]) -> Sentence:
    missing = [name for name in ("ID", "FORM", "HEAD", "DEPREL") if name not in column]
    if missing:
        raise table.error(
            0, f"there is no {missing[0]} column; merge the file with its UD treebank"
        )
    table.check_numbering(column["ID"], first=1)
    text = ""
    with suppress(SrlError):  # With multiword tokens, the words do not spell the text.
        align_words(column["FORM"], metadata.get("text", ""))
        text = metadata["text"]
    left_out = metadata.get("left_out", "").split()
    if not set(left_out) <= set(column["ID"]):
        raise table.error(0, "# left_out must list word numbers of this sentence")
    upos = known(column.get("UPOS", ()))
    return Sentence(
        column["FORM"],
        text=text or _spaced(column["FORM"], column.get("MISC", ())),
        lemmas=known(column.get("LEMMA", ())),
        pos=known(column.get("XPOS", ())) or upos,
        upos=upos,
        heads=head_columns.read_heads(table, list(column).index("HEAD")),
        deps=column["DEPREL"],
        id=metadata.get("sent_id"),
        complete=metadata.get("complete") != "false",
        left_out=tuple(int(number) - 1 for number in left_out),
        extras=_extras(table, column, has_read_text=bool(text)),
        place=table.place(),
    )


def _spaced(words: Sequence[str], misc: Sequence[str]) -> str:
    """The text that MISC describes, or nothing if it says nothing of spaces."""
    gaps = ["" if _NO_SPACE in cell else " " for cell in misc]
    return "".join(map(str.__add__, words, gaps)).rstrip(" ") if "" in gaps else ""


def _extras(
    table: Table, column: dict[str, tuple[str, ...]], has_read_text: bool
) -> dict[str, tuple[str, ...]]:
    extras = {
        name: cells for name, cells in column.items() if name not in _INTERPRETED and known(cells)
    }
    read_keys = {"global.columns", "sent_id", "complete", "left_out"}
    if has_read_text:
        read_keys.add("text")
    comments = tuple(
        comment
        for comment in table.comments
        if (pair := _key_and_value(comment))[0] not in read_keys and pair != ("propbank", "no-up")
    )
    if comments:
        extras["comments"] = comments
    for row in table.other_rows:
        kind = _OTHER_ROWS["-" if "-" in row[0] else "."]
        cell_of = dict(zip(column, row, strict=False))
        line = "\t".join(cell_of.get(name, "_") for name in _CONLLU)
        extras[kind] = (*extras.get(kind, ()), line)
    return extras


def _targets(senses: Sequence[str]) -> list[Predicate]:
    return [
        head_columns.target(row, sense)
        for row, sense in enumerate(senses)
        if sense not in ("_", "-")
    ]


def _with_listed_roles(
    sentence: Sentence, table: Table, column: dict[str, tuple[str, ...]]
) -> Sentence:
    senses, heads, spans = (column.get(name, ("_",) * len(sentence.words)) for name in _LISTS)
    predicates = []
    for target in _targets(senses):
        row = target.index
        with located(table.place(row)):
            predicates.append(listed_roles.labelled(sentence, target, heads[row], spans[row]))
    return sentence.with_predicates(predicates)


# The columns that follow the column of senses, for a sentence and its predicates by row.
RoleColumns = Callable[[Sentence, dict[int, Predicate]], list[list[str]]]


def render(sentence: Sentence) -> str:
    """Version 1, with a column of heads for each predicate."""
    return _block(sentence, _head_columns)


def render_version_2(sentence: Sentence) -> str:
    return _block(sentence, _list_columns)


def join_version_2(blocks: Iterable[str]) -> Iterator[str]:
    yield f"# global.columns = {' '.join(_CONLLU + _LISTS)}\n"
    yield from blocks


def _head_columns(sentence: Sentence, predicates: dict[int, Predicate]) -> list[list[str]]:
    return [
        head_columns.role_column(sentence, predicate, long_spelling, marks_verb=True)
        for predicate in predicates.values()
    ]


def _list_columns(sentence: Sentence, predicates: dict[int, Predicate]) -> list[list[str]]:
    heads, spans = ["_"] * len(sentence.words), ["_"] * len(sentence.words)
    for row, predicate in predicates.items():
        heads[row], spans[row] = listed_roles.cells(predicate)
    return [heads, spans]


def _block(sentence: Sentence, role_columns: RoleColumns) -> str:
    blank = ["_"] * len(sentence.words)
    with located(sentence.place):
        predicates = predicates_by_row(sentence) if sentence.is_annotated else {}
        columns = [
            [str(row + 1) for row in range(len(sentence.words))],
            sentence.words,
            *(sentence.lemmas or blank, sentence.upos or blank, sentence.pos or blank),
            sentence.extras.get("FEATS", blank),
            *head_columns.tree_columns(sentence),
            sentence.extras.get("DEPS", blank),
            sentence.extras.get("MISC") or _spacing(sentence),
            head_columns.sense_column(sentence),
            *role_columns(sentence, predicates),
        ]
        rows = format_table(columns, "\t")
    return _comments(sentence) + _with_other_rows(rows, sentence, len(columns))


def _spacing(sentence: Sentence) -> list[str]:
    cells = ["_"] * len(sentence.words)
    # In a multiword token, spacing belongs to the token's own row.
    if sentence.text != " ".join(sentence.words) and _OTHER_ROWS["-"] not in sentence.extras:
        for row, ((_, end), (start, _)) in enumerate(pairwise(sentence.offsets)):
            if end == start:
                cells[row] = _NO_SPACE
    return cells


def _comments(sentence: Sentence) -> str:
    kept = sentence.extras.get("comments", ())
    has_text = any(_key_and_value(comment)[0] == "text" for comment in kept)
    values = {
        "sent_id": sentence.id,
        "text": None if has_text else sentence.text,
        "propbank": None if sentence.is_annotated else "no-up",
        "complete": "false" if sentence.predicates and not sentence.complete else None,
        "left_out": " ".join(str(index + 1) for index in sentence.left_out) or None,
    }
    written = (
        f"# {key} = {' '.join(str(value).splitlines())}"
        for key, value in values.items()
        if value is not None
    )
    return "".join(comment + "\n" for comment in (*kept, *written))


def _with_other_rows(rows: str, sentence: Sentence, width: int) -> str:
    """Put each multiword token before its first word, and each empty node after its word."""
    empty_nodes, tokens = (sentence.extras.get(_OTHER_ROWS[mark], ()) for mark in ".-")
    if not empty_nodes and not tokens:
        return rows
    before = defaultdict(list)
    for line in (*empty_nodes, *tokens):
        match = _NO_WORD.match(line)
        assert match is not None
        before[int(match[1]) - (match[2] == "-")].append(line + "\t_" * (width - len(_CONLLU)))
    lines = enumerate(rows.split("\n"))
    return "\n".join(line for row, word_line in lines for line in (*before[row], word_line))
