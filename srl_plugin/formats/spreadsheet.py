"""CSV with a row for each argument."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.formats import srl_jsonl
from srl_plugin.storage import records

_OF_VERB = ("verb", "index", "sense")
_OF_ARGUMENT = ("role", "meaning", "text", "start", "end", "char_start", "char_end", "score")
# Where a formula could start. In many countries, a semicolon starts a cell too.
_FORMULA = re.compile(r'^(?=\s{0,99}[-=+@－＝＋＠])|(?<=[;\t\r\n])(?="?[-=+@－＝＋＠])')


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    """A predicate with no argument has a row too. A sentence with no predicate has none."""
    # Excel takes a file for UTF-8 only if it has the byte order mark.
    yield "\ufeff" + _lines([("id", "sentence_number", "sentence", *_OF_VERB, *_OF_ARGUMENT)])
    for number, sentence in enumerate(sentences, 1):
        yield _lines(
            (verb.get("id", sentence.id), number, sentence.text)
            + (*map(verb.get, _OF_VERB), *map(argument.get, _OF_ARGUMENT))
            for verb in srl_jsonl.to_json(sentence)["verbs"]
            for argument in verb["arguments"] or [{}]
        )


def _lines(rows: Iterable[Iterable[object]]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_cell(value) for value in row] for row in rows)
    return buffer.getvalue()


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = value if isinstance(value, str) else records.dump(value)
    return _FORMULA.sub("'", text)
