"""An srl_jsonl file that a person corrects in `srl edit`, and that `srl fine-tune` learns from."""

from collections.abc import Iterable

from srl_plugin.annotation.sentence import Sentence

# A sentence's key: true once it is accepted, and false if it was only changed.
ACCEPTED = "accepted"


def has_frames(sentences: Iterable[Sentence]) -> bool | None:
    """Whether most predicates are a frame parser's, and not PropBank's. None if there are none."""
    kinds = [verb.is_frame_target for sentence in sentences for verb in sentence.predicates]
    return 2 * sum(kinds) > len(kinds) if kinds else None
