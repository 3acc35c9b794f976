"""Reads and writes the label files that are committed with the recipes.

A line is a sentence, with tabs between its cells. The first cell has the words, or else a stand-off
reference: the id of a sentence in another corpus, and a checksum of its words. Each further cell
is a predicate: its words, each argument's role and words, and its fields.

    They called the match off .    1-2,4-5 ARG0:0-1 ARG1:2-4 sense=call_off.06
    news:123#0a1b2c3d              4-5 sense=rise.01

A range counts words from 0, and leaves out its end, as in srl_plugin/corpus/zh/labels.tsv. A line
that starts with "# " is a comment, but for two that hold for the rest of the file:

    # complete=false    some predicates are not listed
    # spaces=false      the text is the words with nothing between them
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from srl_plugin import Argument, Predicate, Sentence, formats
from srl_plugin.annotation import bio
from srl_plugin.annotation.sentence import Span
from srl_plugin.corpus.zh.standoff import checksum_of
from srl_plugin.errors import SrlError, located
from srl_plugin.storage import files, outputs

# The attributes of `Predicate` that a cell can have. A value is true, false, a range or one word.
FIELDS = ("sense", "pos", "status", "negated", "source_words", "frame")

_INCOMPLETE, _UNSPACED = "# complete=false", "# spaces=false"
_REFERENCE = re.compile(r"(?P<id>\S+)#(?P<checksum>[0-9a-f]{8})")
_RANGE = re.compile(r"([0-9]+)-([0-9]+)")
_FLAGS = {"true": True, "false": False}
# Gives the sentence that has an id, if there is one.
Corpus = Callable[[str], Sentence | None]


def read(path: Path, corpus: Corpus | None = None) -> Iterator[Sentence]:
    """The sentences of a file, or of a folder's .tsv files.

    corpus: finds the sentences that stand-off references name. Their labels are not used.
    """
    for file in files.expand(str(path), [".tsv"]):
        comments = set()
        for number, line in files.numbered_lines(file):
            if line.startswith("# ") or not line.strip():
                comments.add(line.strip())
                continue
            with located(f"{file}:{number}"):
                sentence = _sentence(line, corpus or (lambda _: None))
            text = "".join(sentence.words) if _UNSPACED in comments else sentence.text
            yield replace(sentence, text=text, complete=_INCOMPLETE not in comments)


def by_file_and_line(folder: Path) -> Corpus:
    """The sentences of a folder of srl_jsonl files, by ids such as "news:123" for news.jsonl."""
    corpus = {}
    for sentence in formats.read(folder, "srl_jsonl"):
        file, _, line = sentence.place.rpartition(":")
        corpus[f"{Path(file).relative_to(folder).with_suffix('').as_posix()}:{line}"] = sentence
    return corpus.get


def _sentence(line: str, corpus: Corpus) -> Sentence:
    first_cell, *cells = line.rstrip().split("\t")
    predicates = tuple(map(_predicate, cells))
    if len({predicate.index for predicate in predicates}) < len(predicates):
        raise SrlError("a predicate is listed twice")
    if not _REFERENCE.fullmatch(first_cell):
        return _with_implied_fields(Sentence(tuple(first_cell.split()), predicates))
    return _with_implied_fields(referenced(first_cell, corpus).with_predicates(predicates))


def referenced(reference: str, corpus: Corpus) -> Sentence:
    """The sentence that a stand-off reference names, with no labels."""
    name, _, checksum = reference.rpartition("#")
    source = corpus(name)
    if source is None or _checksum(source) != checksum:
        raise SrlError(
            f"the sentence {name} is missing, or is not the one that was labelled; "
            "give the corpus that these labels were made for"
        )
    return Sentence(source.words, text=source.text, id=name)


def _with_implied_fields(sentence: Sentence) -> Sentence:
    """A predicate with a status is not negated unless it says so, and its source has a text."""

    def completed(predicate: Predicate) -> Predicate:
        if predicate.status is None:
            return predicate
        span = predicate.source_words
        source = span and sentence.text[slice(*sentence.characters(*span))]
        return predicate.changed(negated=bool(predicate.negated), source=source)

    return sentence.with_predicates(list(map(completed, sentence.predicates)))


def _checksum(sentence: Sentence) -> str:
    return checksum_of(" ".join(sentence.words))


def _predicate(cell: str) -> Predicate:
    predicate_words, _, items = cell.strip().partition(" ")
    pieces = tuple(map(span_of, predicate_words.split(",")))
    arguments, fields = [], {}
    for item in items.split():
        name, equals, value = item.partition("=")
        if not equals:
            role, _, words = item.rpartition(":")
            arguments.append(Argument(role, *span_of(words)))
        elif name in FIELDS:
            fields[name] = _value(value)
        else:
            raise SrlError(f"{name} is no field; the fields are {', '.join(FIELDS)}")
    predicate = Predicate(pieces[0][0], tuple(arguments), pieces, **fields)
    if len(bio.flat_spans(predicate)) < len(pieces) + len(arguments):
        raise SrlError(f"the spans of the predicate {predicate_words} overlap")
    return predicate


def span_of(text: str) -> Span:
    match = _RANGE.fullmatch(text)
    if match is None:
        raise SrlError(f"{text!r} is no range of words, such as 2-4")
    return int(match[1]), int(match[2])


def _value(text: str) -> Any:
    return span_of(text) if _RANGE.fullmatch(text) else _FLAGS.get(text, text)


def write(sentences: Iterable[Sentence], path: Path, *, stand_off: bool = False) -> None:
    """Write the words, spans and `FIELDS` of sentences. Scores, heads and syntax are not kept.

    stand_off: write each sentence's `id` in place of its words.
    """
    sentences = list(sentences)
    lines = []
    if not all(sentence.complete for sentence in sentences):
        lines.append(_INCOMPLETE)
    if not stand_off and all(sentence.text == "".join(sentence.words) for sentence in sentences):
        lines.append(_UNSPACED)
    for number, sentence in enumerate(sentences, 1):
        with located(sentence.place or f"sentence {number}"):
            lines.append(_line(sentence, stand_off))
    outputs.write_chunks((line + "\n" for line in lines), str(path))


def _line(sentence: Sentence, stand_off: bool) -> str:
    first_cell = f"{sentence.id}#{_checksum(sentence)}" if stand_off else " ".join(sentence.words)
    line = "\t".join([first_cell, *map(_cell, sentence.predicates)])
    read_back = _sentence(line, lambda _: None if sentence.id is None else sentence)
    if line.startswith("# ") or _content(read_back) != _content(sentence):
        raise SrlError("this would be read back as another sentence; is there a space in a word?")
    return line


def _content(sentence: Sentence) -> list[object]:
    """What of a sentence the notation could get wrong."""
    predicates = [
        [getattr(predicate, name) or None for name in ("index", *FIELDS)]
        for predicate in sentence.predicates
    ]
    return [sentence.words, predicates]


def _cell(predicate: Predicate) -> str:
    # The piece at the predicate's index comes first.
    pieces = sorted(predicate.pieces, key=lambda piece: piece[0] != predicate.index)
    items = [",".join(map(_written, pieces))]
    for argument in predicate.arguments:
        items.append(f"{argument.role}:{_written((argument.start, argument.end))}")
    for name in FIELDS:
        if value := getattr(predicate, name):
            items.append(f"{name}={_written(value)}")
    return " ".join(items)


def _written(value: str | bool | Span) -> str:
    if isinstance(value, tuple):
        return f"{value[0]}-{value[1]}"
    return str(value).lower() if isinstance(value, bool) else value
