"""British and American spellings, since a lexicon lists a word under only one of them."""

import re

# The end of a British lemma, or a part of it, and its American counterpart.
_TO_AMERICAN = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=\w\w)([iy])s(?=(?:e|er|ed|ing|ation|able)s?$)", r"\1z"),
        (r"(?<=\w\w)our(?=(?:|ed|ing|able|ably|y|ite|ful|hood)s?$)", "or"),
        (r"(?<=\w[bgtv])re$", "er"),
        (r"(?<=\w\w)ence$", "ense"),
        (r"^practise$", "practice"),
        (r"(?<=\w\w)ogue$", "og"),
        (r"amme$", "am"),
        (r"(?<=\w\w[aeiou])l$", "ll"),
        (r"(?<=\w\w[aeiou])ll(?=(?:|ed|ing|er|or|ous)$)", "l"),
        (r"(?<=\w)(?:ae|oe)(?=\w\w\w)", "e"),
        (r"mould", "mold"),
        (r"^plough", "plow"),
        (r"^enquir", "inquir"),
        (r"^manoeuvr(?:e|$)", "maneuver"),
    )
]
_MAYBE_BRITISH = re.compile("|".join(pattern.pattern for pattern, _ in _TO_AMERICAN))


def american(word: str) -> str:
    """A guess, to look up only where the word itself is not listed.

    >>> american("criticise"), american("colour"), american("run")
    ('criticize', 'color', 'run')
    """
    if not _MAYBE_BRITISH.search(word):
        return word
    for pattern, replacement in reversed(_TO_AMERICAN):
        respelled, count = pattern.subn(replacement, word)
        if count:
            return respelled
    return word
