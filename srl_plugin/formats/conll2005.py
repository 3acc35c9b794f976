"""CoNLL-2005, however its files were pasted together, or as parallel words and props files."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from srl_plugin.annotation.roles import short_spelling
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.annotation.text import unescaped
from srl_plugin.errors import SrlError, located
from srl_plugin.formats import blind, brackets, losses
from srl_plugin.formats.columns import Table, format_table, known, read_tables
from srl_plugin.storage.files import UTF_8, plain_name

CAPACITY = losses.Capacity(frozenset({"POS", "constituency trees", "entities"}), brackets.changes)
# Stands for each word of a props file that is read without its words.
NO_WORD = "[WORD]"


def select(paths: list[str]) -> list[str]:
    """Of a words file and its props and targets files, keep only the one that says most."""
    covered = {
        _twin(path, kind, other)
        for path in paths
        for kind, other in (("props", "words"), ("props", "targets"), ("targets", "words"))
        if _is(path, kind)
    }
    return [path for path in paths if path not in covered]


def companions(path: str) -> list[str]:
    """The other file of a pair of words and props."""
    return [file for file in _pair(path) if file and file != path]


def _pair(path: str) -> tuple[str | None, str]:
    """The file of words, if they have their own, and the file of targets and roles."""
    if _is(path, "words"):
        props = _twin(path, "words", "props") or _twin(path, "words", "targets")
        return (path, props) if props else (None, path)
    kinds = [kind for kind in ("props", "targets") if _is(path, kind)]
    return _twin(path, kinds[0], "words") if kinds else None, path


def _is(path: str, kind: str) -> bool:
    return plain_name(path).endswith("." + kind)


def _twin(path: str, kind: str, other: str) -> str | None:
    """From x.props, x.words beside it or in ../words, as the task's release has it."""
    folder, name = os.path.split(path)
    stem = name[: len(plain_name(path)) - len(kind)]
    candidates = (
        os.path.join(place, stem + other + compression)
        for place in (folder, os.path.join(os.path.dirname(folder) if folder else "..", other))
        for compression in ("", ".gz")
    )
    return next(filter(os.path.isfile, candidates), None)


def read(path: str, encoding: str = UTF_8, needs_words: bool = True) -> Iterator[Sentence]:
    """Read a file or a pair. Without `needs_words`, as in scoring, props may lack their words."""
    words_path, path = _pair(path)
    if words_path is None:
        may_lack_words = not needs_words and not _is(path, "words")
        yield from (_sentence(table, may_lack_words) for table in read_tables(path, encoding))
        return
    for words, props in zip_longest(read_tables(words_path, encoding), read_tables(path, encoding)):
        if words is None or props is None:
            raise SrlError(f"{path} and {words_path} have different numbers of sentences")
        if len(words.rows) != len(props.rows):
            raise props.error(0, f"this sentence and {words.place()} differ in length")
        rows = [left + right for left, right in zip(words.rows, props.rows, strict=True)]
        yield _sentence(replace(props, rows=rows))


def _sentence(table: Table, may_lack_words: bool = False) -> Sentence:
    columns = table.columns(1, "CoNLL-2005")
    target = len(columns) - 1
    while target > 0 and brackets.is_bracket_column(columns[target]):
        target -= 1
    if target == 0 and may_lack_words:
        return _sentence(replace(table, rows=[[NO_WORD, *row] for row in table.rows]))
    if target == 0:
        raise table.error(
            0,
            "expected a column of words and a column of targets; "
            "except in srl score, a props file NAME.props needs its words in NAME.words",
        )
    rows = [row for row, lemma in enumerate(columns[target]) if lemma != "-"]

    # Between the words and the targets: POS, then columns of brackets, then the sense.
    between = list(range(1, target))
    senses = ("-",) * len(table.rows)
    if between and all(
        cell == "-" or (row in rows and (cell.isdecimal() or len(between) > 1) and "*" not in cell)
        for row, cell in enumerate(columns[target - 1])
    ):
        senses = columns[between.pop()]
    pos = None
    if between and not brackets.is_bracket_column(columns[1]):
        pos = known(columns[between.pop(0)], ("-", "XX"))
    # Chunks and clauses can precede the parse. Entities follow it.
    rooted = [n for n in between if columns[n][0].startswith(("(S1", "(TOP", "(ROOT"))]
    parse = rooted or (between[-2:-1] if len(between) in (2, 4) else [])
    extras = {}
    for column in between:
        if column not in parse[:1] and known(columns[column], "*"):
            name = "entities" if column == between[-1] else "chunks and clauses"
            extras[name] = columns[column]

    words = unescaped(columns[0])
    targets = [brackets.target(row, columns[target][row], senses[row]) for row in rows]
    role_columns = range(target + 1, len(columns))
    sentence = Sentence(
        words,
        brackets.read_predicates(table, targets, role_columns),
        pos=pos,
        tree=brackets.read_tree(table, parse[0], words, pos) if parse else None,
        extras=extras,
        place=table.place(),
    )
    return blind.marked(sentence, len(role_columns))


def render(sentence: Sentence) -> str:
    size = len(sentence.words)
    with located(sentence.place):
        lemmas, senses, *predicates = brackets.predicate_columns(sentence, short_spelling)
        entities = sentence.extras.get("entities", ["*"] * size)
        syntax = [sentence.pos or ["XX"] * size, brackets.tree_column(sentence), entities]
        return format_table([sentence.words, *syntax, senses, lemmas, *predicates])
