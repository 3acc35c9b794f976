"""One sentence for a model to label, the limits on it, and the answer."""

from typing import NamedTuple

from srl_plugin.annotation.alignment import Alignment
from srl_plugin.annotation.sentence import Sentence
from srl_plugin.errors import SrlError

MAX_WORDS = 1000


class Request(NamedTuple):
    """A sentence in the words that a model reads."""

    sentence: Sentence
    # If false, the sentence's own predicates are labelled.
    find_predicates: bool


class Answer(NamedTuple):
    """A request's sentence with its labels."""

    sentence: Sentence
    # From a model that reads characters: its words, whose source is the sentence's.
    found_words: Alignment | None = None


def check_request(request: Request, can_find_predicates: bool, needs_tree: bool) -> None:
    if request.find_predicates and not can_find_predicates:
        raise SrlError(
            "this model was trained on no sentence with all its predicates annotated, "
            'so it cannot find them: give "predicates" or "targets"'
        )
    if needs_tree and request.sentence.phrases is None:
        raise SrlError(
            'the syntax constraint needs a bracketed "tree", or "heads" and "deps", or a reader '
            'with a "parser": give one, or turn it off'
        )


def check_length(length: int, unit: str = "words") -> None:
    if length > MAX_WORDS:
        raise SrlError(
            f"the sentence has {length:,} {unit}, and the limit is {MAX_WORDS:,}: "
            "split it into sentences"
        )
