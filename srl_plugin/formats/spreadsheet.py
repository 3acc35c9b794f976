"""CSV with a row for each argument, or for each event."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from srl_plugin import errors, events
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.formats import srl_jsonl
from srl_plugin.storage import records
from srl_plugin.storage.records import Record

_OF_VERB = ("verb", "index", "sense")
_OF_ARGUMENT = ("role", "meaning", "text", "start", "end", "char_start", "char_end", "score")
# Where a formula could start. In many countries, a semicolon starts a cell too.
_FORMULA = re.compile(r'^(?=\s{0,99}[-=+@－＝＋＠])|(?<=[;\t\r\n])(?="?[-=+@－＝＋＠])')
_NUMBER = re.compile(r"[-+](?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?%?")


class Sheet(NamedTuple):
    columns: Sequence[str]
    # From a sentence and its number.
    rows_of: Callable[[Sentence, int], Iterable[Sequence[object]]]


def _argument_rows(sentence: Sentence, number: int) -> Iterator[Sequence[object]]:
    """A row for each argument, and one for a predicate that has none."""
    for verb in srl_jsonl.to_json(sentence)["verbs"]:
        opening = (verb.get("id", sentence.id), number, sentence.text, *map(verb.get, _OF_VERB))
        for argument in verb["arguments"] or [{}]:
            yield (*opening, *map(argument.get, _OF_ARGUMENT))


def _event_rows(sentence: Sentence, number: int) -> Iterator[Sequence[object]]:
    return (tuple(event.values()) for event in events.events_of(sentence))


# By the name of their format.
SHEETS = {
    "csv": Sheet(("id", "sentence_number", "sentence", *_OF_VERB, *_OF_ARGUMENT), _argument_rows),
    "events": Sheet(events.COLUMNS, _event_rows),
}


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    return write_after_own_cells(SHEETS["csv"], (({}, sentence) for sentence in sentences))


def write_events(sentences: Iterable[Sentence]) -> Iterator[str]:
    """A row for each event. Sentences that have ids get a first column for them."""
    with_ids = ((records.without_blanks(id=sentence.id), sentence) for sentence in sentences)
    return write_after_own_cells(SHEETS["events"], with_ids)


def write_after_own_cells(
    sheet: Sheet, sentences: Iterable[tuple[Record, Sentence]]
) -> Iterator[str]:
    """Write each sentence's rows after the user's cells. The first sentence's name the columns."""
    remaining = iter(sentences)
    opening = [first] if (first := next(remaining, None)) else []
    user_columns = [name for cells, _ in opening for name in cells]
    # Excel takes a file for UTF-8 only if it has the byte order mark.
    yield "\ufeff" + _lines([(*user_columns, *sheet.columns)])
    has_warned = False
    for number, (cells, sentence) in enumerate(chain(opening, remaining), 1):
        if len(cells) > len(user_columns) and not has_warned:
            errors.warn('the table has no column for "id", as the first sentence has none')
            has_warned = True
        user_cells = [cells.get(name) for name in user_columns]
        yield _lines((*user_cells, *row) for row in sheet.rows_of(sentence, number))


def _lines(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_cell(value) for value in row] for row in rows)
    return buffer.getvalue()


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = value if isinstance(value, str) else records.dump(value)
    return text if _NUMBER.fullmatch(text) else _FORMULA.sub("'", text)
