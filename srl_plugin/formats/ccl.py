"""A submission to the CCL evaluation of Chinese FrameNet: a flat zip of three JSON arrays."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from srl_plugin.annotation.sentence import Sentence, Span
from srl_plugin.errors import SrlError
from srl_plugin.formats import cfn
from srl_plugin.storage import records


def write(sentences: Iterable[Sentence], round_name: str = "A") -> Iterator[bytes]:
    """The zip. Its files' names start with "A" in the first round, and "B" in the final one."""
    frames: list[list[Any]] = []
    spans: list[list[Any]] = []
    roles: list[list[Any]] = []
    for record_id, sentence, predicate in cfn.with_ids(sentences):
        if predicate.sense is None:
            raise SrlError(f"{sentence.place}: the target of record {record_id} has no frame")
        frames.append([record_id, predicate.sense])
        extents: dict[Span, None] = {}
        for element in predicate.arguments:
            start, end = sentence.characters(element.start, element.end)
            roles.append([record_id, start, end - 1, element.role])
            extents[start, end] = None
        # A span with two roles is still one span.
        spans += [[record_id, start, end - 1] for start, end in extents]
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as submission:
        for task, rows in enumerate((frames, spans, roles), 1):
            # It has a fixed date, so that equal labels give equal files.
            member = zipfile.ZipInfo(f"{round_name}_task{task}_test.json")
            member.external_attr = 0o644 << 16
            submission.writestr(member, records.dump(rows), zipfile.ZIP_DEFLATED)
    yield buffer.getvalue()
