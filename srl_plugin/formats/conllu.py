"""Universal Propositions 1 and 2, which add columns to CoNLL-U. Version 1 is written."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from srl_plugin.annotation.head_spans import Widener
from srl_plugin.annotation.roles import VERB, VERB_CONTINUATION, long_spelling
from srl_plugin.annotation.sentence import Argument, Predicate, Sentence
from srl_plugin.annotation.text import align_words
from srl_plugin.errors import SrlError, located
from srl_plugin.formats import head_columns
from srl_plugin.formats.columns import Table, format_table, known, predicates_by_row, read_tables

_CONLLU = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_NO_WORD = re.compile(r"\d+[-.]\d+")
_LOCATED_ROLE = re.compile(r"(.+):(\d+)(?:-(\d+))?")


def read(path: str) -> Iterator[Sentence]:
    tables = read_tables(
        path,
        head_columns.split_cells,
        has_comments=True,
        starts_sentence=lambda row: row[0] == "1",
        # Multiword ranges (1-2) and empty nodes (8.1) are no words of the tree.
        is_word=lambda row: not _NO_WORD.fullmatch(row[0]),
    )
    opening = list(islice(tables, 200))
    # Version 1's Chinese files have Y and the roleset in place of the last two CoNLL-U columns.
    is_short = any(row[8:9] == ["Y"] for table in opening for row in table.rows)
    names = _CONLLU
    for table in chain(opening, tables):
        metadata = {
            key.strip(): value.strip()
            for key, _, value in (comment[1:].partition("=") for comment in table.comments)
        }
        names = metadata.get("global.columns", "").split() or names
        sentence = _words(table, names, metadata)
        columns = table.columns(len(names), "this CoNLL-U layout")
        roleset = 9 if is_short else len(names)
        if metadata.get("propbank") == "no-up":
            yield replace(sentence, complete=False)
        elif "UP:PRED" in names:
            yield _with_listed_roles(sentence, table, names)
        elif len(columns) <= roleset:
            yield replace(sentence, complete=False)
        else:
            targets = _targets(columns[roleset])
            yield head_columns.with_role_columns(sentence, table, targets, columns[roleset + 1 :])


def _words(table: Table, names: Sequence[str], metadata: dict[str, str]) -> Sentence:
    missing = [name for name in ("ID", "FORM", "HEAD", "DEPREL") if name not in names]
    if missing:
        raise table.error(
            0, f"there is no {missing[0]} column; merge the file with its UD treebank"
        )
    column = dict(zip(names, table.columns(len(names), "this CoNLL-U layout"), strict=False))
    table.check_numbering(column["ID"], first=1)
    text = ""
    with suppress(SrlError):  # With multiword tokens, the words do not spell the text.
        align_words(column["FORM"], metadata.get("text", ""))
        text = metadata["text"]
    upos = known(column.get("UPOS", ()))
    return Sentence(
        column["FORM"],
        text=text,
        lemmas=known(column.get("LEMMA", ())),
        pos=known(column.get("XPOS", ())) or upos,
        upos=upos,
        heads=head_columns.read_heads(table, names.index("HEAD")),
        deps=column["DEPREL"],
        id=metadata.get("sent_id"),
        place=table.place(),
    )


def _targets(senses: Sequence[str]) -> list[Predicate]:
    return [
        head_columns.target(row, sense)
        for row, sense in enumerate(senses)
        if sense not in ("_", "-")
    ]


def _with_listed_roles(sentence: Sentence, table: Table, names: Sequence[str]) -> Sentence:
    """Version 2 lists heads (`A0:3|A1:7`) and spans (`A0:1-3`) in the predicate's own row."""
    rows = [dict(zip(names, cells, strict=False)) for cells in table.rows]
    predicates = []
    for predicate in _targets([row["UP:PRED"] for row in rows]):
        row = rows[predicate.index]
        with located(table.place(predicate.index)):
            heads = _listed(row.get("UP:ARGHEADS", "_"), len(rows))
            spans = _listed(row.get("UP:ARGSPANS", "_"), len(rows))
        arguments = []
        for span in spans:
            inside = [
                head
                for head in heads
                if head.role == span.role and span.start <= head.start < span.end
            ]
            heads = [head for head in heads if head not in inside]
            arguments.append(replace(span, heads=tuple(head.start for head in inside)))
        # Heads that no span accounts for are widened, as in version 1.
        widened = Widener(sentence).labelled(predicate, [(head.start, head.role) for head in heads])
        predicates.append(replace(widened, arguments=(*arguments, *widened.arguments)))
    return sentence.with_predicates(predicates)


def _listed(cell: str, num_words: int) -> list[Argument]:
    arguments = []
    for entry in cell.split("|") if cell != "_" else ():
        match = _LOCATED_ROLE.fullmatch(entry)
        if match is None or not 1 <= int(match[2]) <= int(match[3] or match[2]) <= num_words:
            raise SrlError(f"{entry!r} is not like A0:3 or A0:1-3, within the {num_words} words")
        if match[1] not in (VERB, VERB_CONTINUATION):
            arguments.append(Argument(match[1], int(match[2]) - 1, int(match[3] or match[2])))
    return arguments


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        size = len(sentence.words)
        blank = ["_"] * size
        comments = {"sent_id": sentence.id, "text": sentence.text}
        if not sentence.is_annotated:
            comments["propbank"] = "no-up"
        for key, value in comments.items():
            if value is not None:
                yield f"# {key} = {' '.join(str(value).splitlines())}\n"
        with located(sentence.place):
            predicates = predicates_by_row(sentence) if sentence.is_annotated else {}
            columns = [
                [str(row + 1) for row in range(size)],
                sentence.words,
                *(sentence.lemmas or blank, sentence.upos or blank, sentence.pos or blank, blank),
                *head_columns.tree_columns(sentence),
                *(blank, blank, head_columns.sense_column(sentence)),
                *(
                    head_columns.role_column(sentence, each, long_spelling, marks_verb=True)
                    for each in predicates.values()
                ),
            ]
            yield format_table(columns, "\t")
