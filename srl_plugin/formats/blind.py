"""Blind test files, which mark their predicates and have no columns of roles."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from srl_plugin.annotation.sentence import Sentence
from srl_plugin.errors import SrlError

_MARK = "no columns of roles"


def marked(sentence: Sentence, num_role_columns: int) -> Sentence:
    """Note for `checked` whether the sentence's predicates came without their columns."""
    if num_role_columns or not sentence.predicates:
        return sentence
    return replace(sentence, extras={**sentence.extras, _MARK: ()})


def checked(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Pass on a file's sentences, and refuse it as damaged if only some lack their roles."""
    first_blind, has_roles = None, False
    for sentence in sentences:
        if _MARK in sentence.extras:
            first_blind = first_blind or sentence
            extras = {name: cells for name, cells in sentence.extras.items() if name != _MARK}
            sentence = replace(sentence, extras=extras)
        elif sentence.predicates:
            has_roles = True
        if first_blind and has_roles:
            raise SrlError(
                f"{first_blind.place}: this sentence marks {len(first_blind.predicates)} "
                "predicates and has columns for 0, though other sentences have roles"
            )
        yield sentence
