"""A file of running text -> a query for each of its sentences."""

from collections.abc import Iterable, Iterator

from srl_plugin.labelling import passages
from srl_plugin.labelling.queries import Query, Reader, passage_request
from srl_plugin.results import Failure
from srl_plugin.storage import files


def queries_of(
    parts: Iterable[str], reader: Reader, name: str, encoding: str = files.UTF_8
) -> Iterator[Query]:
    """`parts` are the text's lines with their line breaks; a long one may come in several."""
    for passage in passages.of_parts(parts, reader.language):
        extent = (passage.start, passage.end)
        if files.is_text(passage.text):
            request = passage_request(passage, reader)
        else:
            request = Failure(files.not_text(encoding), extent)
        yield Query([request], place=f"{name}:{passage.line}")
