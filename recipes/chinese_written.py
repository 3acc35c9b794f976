"""Reads the model-written sentences in chinese_sentences/, whose README gives the notation.

Run with files as arguments, it lists their faulty lines.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from srl_plugin.annotation.sentence import Argument, Predicate, Sentence, Span
from srl_plugin.errors import SrlError, located

FOLDER = Path(__file__).with_name("chinese_sentences")
_MODIFIERS = "TMP LOC MNR DIR CAU PRP EXT NEG MOD ADV DIS CND BNF TPC".split()
_ROLES = {
    **{f"A{number}": f"ARG{number}" for number in range(5)},
    **{f"C-A{number}": f"C-ARG{number}" for number in range(3)},
    **{name: f"ARGM-{name}" for name in _MODIFIERS},
}
_REFERENCE = re.compile(r"(?P<opening>.+?)(?:~(?P<closing>.+?))?(?:#(?P<number>\d+))?")


def sentences() -> Iterator[Sentence]:
    for path in sorted(FOLDER.glob("*.tsv")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            with located(f"{path}:{number}"):
                sentence = parse(line)
            yield sentence


def parse(line: str) -> Sentence:
    spaced, *columns = line.split("\t")
    words = tuple(spaced.split())
    predicates = sorted(
        (_predicate(words, column) for column in columns), key=lambda own: own.index
    )
    if len({predicate.index for predicate in predicates}) < len(predicates):
        raise SrlError("a predicate is listed twice")
    return Sentence(words, tuple(predicates), "".join(words))


def _predicate(words: Sequence[str], column: str) -> Predicate:
    name, *roles = column.split()
    places = _spans(words, name.removesuffix("/a"))
    places = [(start, end) for start, end in places if end == start + 1]
    if len(places) != 1:
        raise SrlError(f"the predicate {name} is {len(places)} of the words, and must be one")
    [(index, _)] = places
    taken, arguments = [(index, index + 1)], []
    for role in roles:
        label, _, reference = role.partition("=")
        if label not in _ROLES or not reference:
            raise SrlError(f"{role} is no ROLE=text")
        free = [
            (start, end)
            for start, end in _spans(words, reference)
            if all(end <= left or right <= start for left, right in taken)
        ]
        if not free:
            raise SrlError(f"{role} of {name} is no run of whole words that is still free")
        # The nearest, and of two as near, the earlier.
        span = min(free, key=lambda own: (max(own[0] - index, index - own[1] + 1), own[0]))
        taken.append(span)
        arguments.append(Argument(_ROLES[label], *span))
    return Predicate(index, tuple(arguments), pos="adjective" if name.endswith("/a") else "verb")


def _spans(words: Sequence[str], reference: str) -> list[Span]:
    """The runs of words that `text`, `opening~closing` or `text#2` can stand for."""
    match = _REFERENCE.fullmatch(reference)
    assert match
    spans = _spelling(words, match["opening"])
    if match["closing"]:
        closings = _spelling(words, match["closing"])
        later = [[last for first, last in closings if first >= end] for _, end in spans]
        spans = [(span[0], ends[0]) for span, ends in zip(spans, later, strict=True) if ends]
    if match["number"]:
        return spans[int(match["number"]) - 1 :][:1]
    return spans


def _spelling(words: Sequence[str], text: str) -> list[Span]:
    return [
        (start, end)
        for start in range(len(words))
        if text.startswith(words[start])
        for end in range(start + 1, len(words) + 1)
        if "".join(words[start:end]) == text
    ]


def main() -> None:
    for name in sys.argv[1:]:
        lines = Path(name).read_text("utf-8").splitlines()
        for number, line in enumerate(lines, 1):
            try:
                parse(line)
            except SrlError as error:
                print(f"{name}:{number}: {error}")
        print(f"{name}: {len(lines)} lines")


if __name__ == "__main__":
    main()
