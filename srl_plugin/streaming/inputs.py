"""What Python code gives to be labelled, made ready for another thread or process to read."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.labelling import queries
from srl_plugin.labelling.queries import Query
from srl_plugin.streaming.order import Unread, size_of

if TYPE_CHECKING:
    from srl_plugin.labelling.labeller import Labeller

# Running text, one sentence's words, a record of the JSON input, or a sentence.
Input = str | Sequence[str] | Mapping[str, object] | Sentence


def each_of(texts: Any) -> Iterable[Input]:
    """Any iterable's items. In a pandas column, an empty cell is a text with no sentences."""
    if not hasattr(texts, "isna"):
        return texts
    if texts.ndim != 1:
        raise TypeError('pipe takes one column of a table, such as table["text"]')
    return ("" if is_empty else cell for cell, is_empty in zip(texts, texts.isna(), strict=True))


def unread(text: Input, place: str, find_predicates: bool = False) -> Unread:
    """It holds a copy, since the caller may change a list or a dict before it is read."""
    copy = queries.as_json(text)
    size = size_of(copy.text if isinstance(copy, Sentence) else copy)
    return Unread(_read, (copy, place, find_predicates), size)


def _read(labeller: "Labeller", text: Input, place: str, find_predicates: bool) -> list[Query]:
    return [labeller.read(text, place, find_predicates=find_predicates)]
