"""An srl_jsonl file that a person corrects in `srl edit`, and that `srl fine-tune` learns from."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from srl_plugin import errors
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.errors import SrlError, located
from srl_plugin.formats import srl_jsonl
from srl_plugin.storage import files, records

# A sentence's key: true once it is accepted, and false if it was only changed.
ACCEPTED = "accepted"


class Review(NamedTuple):
    # In a file that the editor has not changed, these are all that have labels.
    accepted: list[Sentence]
    # The words of those that nobody has checked.
    others: list[Sentence]


def read(path: str) -> Review:
    """A sentence that the model could not label is passed over, with a warning."""
    if not files.is_on_disk(path):
        raise SrlError(f"{path}: no such file")
    is_reviewed = any(
        _acceptance(*placed) is not None for placed in srl_jsonl.sentence_records(path)
    )
    review = Review([], [])
    failed, unfinished = [], []
    for place, record in srl_jsonl.sentence_records(path):
        acceptance = _acceptance(place, record)
        with located(place):
            if "error" in record:
                failed.append(place)
            elif acceptance is False:
                unfinished.append(place)
            elif not acceptance and is_reviewed:
                review.others.append(srl_jsonl.words_from_json(record, place))
            elif (sentence := srl_jsonl.from_json(record, place)).is_annotated and sentence.words:
                review.accepted.append(replace(sentence, from_corpus=True))
            else:
                review.others.append(sentence)
    if not review.accepted:
        lack = "is accepted; accept some in srl edit" if is_reviewed else "has labels"
        raise SrlError(f"{path}: no sentence {lack}")
    for places, kind in ((failed, "hold an error"), (unfinished, "are changed but not accepted")):
        if places:
            errors.warn(f"{places[0]}: sentences that {kind}, and are not learned: {len(places):,}")
    return review


def _acceptance(place: str, record: records.Record) -> bool | None:
    with located(place):
        return records.optional(record, ACCEPTED, bool)


def refuse_to_replace(path: str) -> None:
    """A person's corrections cannot be made again by running a command."""
    if os.path.isfile(path):
        with open(path, "rb") as lines:
            if any(f'"{ACCEPTED}":'.encode() in line for line in lines):
                raise SrlError(f"{path} has corrections from srl edit; name another file")


def has_frames(sentences: Iterable[Sentence]) -> bool | None:
    """Whether most predicates are a frame parser's, and not PropBank's. None if there are none."""
    kinds = [verb.is_frame_target for sentence in sentences for verb in sentence.predicates]
    return 2 * sum(kinds) > len(kinds) if kinds else None
