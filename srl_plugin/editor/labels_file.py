"""An srl_jsonl file in memory as its own bytes, of which one sentence's change at a time."""

import os
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.annotation.text import join_words
from srl_plugin.editor import json_text
from srl_plugin.errors import SrlError, located
from srl_plugin.formats import srl_jsonl
from srl_plugin.formats.reviewed import ACCEPTED
from srl_plugin.garbage import rare_collections
from srl_plugin.storage import files, outputs, records
from srl_plugin.storage.records import Record

# A line that was written by hand stays short: it gets no field that only repeats another.
_PATCHER = json_text.Patcher(
    optional={"verb", "description", "tags", "text", "char_start", "char_end"},
    required={"verbs", "index", "pieces", "arguments"},
)
_CONVERT = "srl convert makes a file that can be edited"
_BUFFER_BYTES = 1 << 20


class ChangedOnDiskError(SrlError):
    """Another program has written the file since it was read."""


@dataclass(slots=True)
class Entry:
    """One sentence of the file. A line can hold a whole document's."""

    # What the file has between the previous sentence and this one.
    prefix: bytes
    json: bytes
    line: int
    # Its own, or else its document's.
    id: object
    # The lowest score of its labels when the file was read.
    confidence: float
    is_accepted: bool


class LabelsFile:
    """Any thread may call `save`, while one other makes changes."""

    def __init__(self, path: str) -> None:
        if not files.is_on_disk(path):
            raise SrlError(f"{path}: no such file")
        if outputs.is_gzipped(path):
            raise SrlError(f"{path}: unpack this file to edit it")
        outputs.check(path)
        self.path = path
        self.entries: list[Entry] = []
        # What follows the last sentence.
        self._suffix = b""
        with open(path, "rb") as stream, rare_collections():
            self._own_versions = {_version_of(stream.fileno())}
            for number, line in enumerate(stream, 1):
                with located(f"{path}:{number}"):
                    self._add_line(line, number)
        if not self.entries:
            raise SrlError(f"{path}: there are no sentences here")
        self._saving = threading.Lock()
        self._num_changes = self._num_saved = 0

    def _add_line(self, line: bytes, number: int) -> None:
        text = line.decode(errors="surrogateescape")
        if ("\0" in text or not line.isascii()) and not files.is_text(text):
            raise SrlError(files.not_text(files.UTF_8))
        position = 0
        for start, end, record in _sentences_in(text):
            prefix = self._suffix + text[position:start].encode()
            is_accepted, confidence = record.get(ACCEPTED) is True, _confidence(record)
            json = text[start:end].encode()
            self.entries.append(
                Entry(prefix, json, number, record.get("id"), confidence, is_accepted)
            )
            self._suffix, position = b"", end
        self._suffix += text[position:].encode()

    def sentence(self, number: int) -> Sentence:
        entry = self.entries[number]
        place = f"{self.path}:{entry.line}"
        with located(place):
            return srl_jsonl.from_json(records.parse(entry.json.decode()), place)

    def change(self, number: int, sentence: Sentence, is_accepted: bool) -> None:
        """Rewrite only the fields in which `sentence` differs from the one that is there."""
        text, old = self.entries[number].json.decode(), self.sentence(number)
        before = srl_jsonl.to_json(old)
        after = srl_jsonl.to_json(replace(sentence, accepted=is_accepted))
        # A line need not spell its sentence out, until its words no longer do.
        if old.text == join_words(old.words) != join_words(sentence.words):
            del before["sentence"]
        patched = _PATCHER.patched(text, before, after)
        # Nothing is stored that cannot be read back.
        srl_jsonl.from_json(records.parse(patched))
        self.restore(number, patched.encode())

    def restore(self, number: int, json: bytes) -> None:
        entry = self.entries[number]
        entry.json, entry.is_accepted = json, records.parse(json.decode()).get(ACCEPTED) is True
        self._num_changes += 1

    @property
    def num_unsaved(self) -> int:
        return self._num_changes - self._num_saved

    def check_unchanged(self) -> None:
        # A save that ends in between must not look like another program's.
        own_versions = self._own_versions
        try:
            version = _version_of(self.path)
        except OSError as error:
            raise ChangedOnDiskError(f"{self.path} cannot be found: {error.strerror}") from None
        if version not in own_versions and version not in self._own_versions:
            raise ChangedOnDiskError(f"another program has changed {self.path}")

    def save(self) -> None:
        """Replace the file in one step. Changes that come during a save share the next one."""
        with self._saving:
            num_changes = self._num_changes
            if num_changes == self._num_saved:
                return
            parts = [part for entry in self.entries for part in (entry.prefix, entry.json)]
            try:
                with outputs.replacing(self.path) as scratch:
                    with open(scratch, "wb", _BUFFER_BYTES) as stream:
                        stream.writelines([*parts, self._suffix])
                        stream.flush()
                        os.fsync(stream.fileno())
                    self.check_unchanged()
                    version = _version_of(scratch)
                    self._own_versions = self._own_versions | {version}
            except OSError as error:
                raise SrlError(f"{self.path}: cannot be written: {error.strerror}") from None
            self._own_versions, self._num_saved = {version}, num_changes


def _version_of(file: str | int) -> tuple[int, int, int]:
    status = os.stat(file)
    return status.st_ino, status.st_size, status.st_mtime_ns


def _sentences_in(line: str) -> Iterator[tuple[int, int, Record]]:
    """The start, end and value of each sentence's JSON."""
    start, end = len(line) - len(line.lstrip("\ufeff \t")), len(line.rstrip())
    if start >= end:
        return
    if line[start] == "[" or end == start + 1:
        raise SrlError(f"this is not one JSON object on each line; {_CONVERT}")
    record = records.checked(records.parse(line[start:end]), dict, "each line")
    if records.optional_list(record, "sentences", dict) is not None:
        *_, listed = (pair for pair in json_text.members(line, start) if pair.key == "sentences")
        for item in json_text.members(line, listed.value_start):
            yield item.start, item.end, {"id": record.get("id"), **item.value}
    elif "tags" in record:
        raise SrlError(f"this has a line for each predicate; {_CONVERT}")
    elif "words" in record or "error" in record:
        yield start, end, record
    else:
        raise SrlError('"words" is missing; srl label makes a file that can be edited')


def _confidence(record: Record) -> float:
    """1 where there is no score, or where the record is faulty: opening it then says how."""
    lowest = 1.0
    try:
        for verb in record["verbs"]:
            scores = [verb.get(key) for key in ("score", "sense_score", "frame_score")]
            scores += [argument.get("score") for argument in verb.get("arguments") or ()]
            lowest = min([lowest, *(score for score in scores if score is not None)])
    except (KeyError, TypeError, AttributeError):
        return 1.0
    return lowest
