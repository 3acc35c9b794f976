"""A submission to the CCL evaluation of Chinese FrameNet: a flat zip of three JSON arrays."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.errors import SrlError
from srl_plugin.formats import cfn
from srl_plugin.storage import records


class Target(NamedTuple):
    place: str
    frame: str | None
    # The first character, the last character and the role of each.
    elements: list[tuple[int, int, str]]


def render(sentence: Sentence) -> list[tuple[Any, Target]]:
    targets = []
    for predicate in sentence.predicates:
        elements = []
        for element in predicate.arguments:
            start, end = sentence.characters(element.start, element.end)
            elements.append((start, end - 1, element.role))
        target = Target(sentence.place, predicate.sense, elements)
        targets.append((cfn.record_id(sentence, predicate), target))
    return targets


def join(parts: Iterable[Sequence[tuple[Any, Target]]], round_name: str = "A") -> Iterator[bytes]:
    """The zip. Its files' names start with "A" in the first round, and "B" in the final one."""
    frames: list[list[Any]] = []
    spans: list[list[Any]] = []
    roles: list[list[Any]] = []
    for record_id, (place, frame, elements) in cfn.with_ids(parts):
        if frame is None:
            raise SrlError(f"{place}: the target of record {record_id} has no frame")
        frames.append([record_id, frame])
        roles += [[record_id, *element] for element in elements]
        # A span with two roles is still one span.
        extents = dict.fromkeys((first, last) for first, last, _ in elements)
        spans += [[record_id, *extent] for extent in extents]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as submission:
        for task, rows in enumerate((frames, spans, roles), 1):
            # It has a fixed date, so that equal labels give equal files.
            member = zipfile.ZipInfo(f"{round_name}_task{task}_test.json")
            member.external_attr = 0o644 << 16
            submission.writestr(member, records.dump(rows), zipfile.ZIP_DEFLATED)
    yield buffer.getvalue()
